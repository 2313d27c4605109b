/* How much of the machine this process may use. */
#include "base/pr_machine.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Reads a cgroup's limit. A file with two numbers, such as a CPU quota and its period, gives their ratio.
 * "max", -1 and a missing file all mean no limit, and give INFINITY. */
static double readLimit(const char *folder, const char *name) {
    char path[PATH_MAX + 32], text[64] = "", *rest;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    bool read = fgets(text, sizeof text, file);
    fclose(file);
    double first = strtod(text, &rest), second = strtod(rest, NULL);
    if (!read || first <= 0)
        return INFINITY;
    return second > 0 ? first / second : first;
}

static void tighten(PrCgroupLimits *limits, const char *folder) {
    double period = readLimit(folder, "cpu.cfs_period_us");
    if (isfinite(period))
        limits->cores = fmin(limits->cores, readLimit(folder, "cpu.cfs_quota_us") / period);
    limits->cores = fmin(limits->cores, readLimit(folder, "cpu.max"));
    limits->bytes = fmin(limits->bytes, readLimit(folder, "memory.max"));
    limits->bytes = fmin(limits->bytes, readLimit(folder, "memory.limit_in_bytes"));
}

PrCgroupLimits prCgroupLimits(const char *membership, const char *mount) {
    PrCgroupLimits limits = {INFINITY, INFINITY};
    FILE *file = fopen(membership, "re");
    if (!file)
        return limits;
    char line[PATH_MAX / 2], folder[PATH_MAX];
    while (fgets(line, sizeof line, file)) { /* ID:CONTROLLERS:GROUP, where v2 has no controllers */
        char *group = line;
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (!group)
            continue;
        for (char *end = strchrnul(group, '\n'); end; end = strrchr(group, '/')) {
            *end = '\0';
            snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, group);
            tighten(&limits, folder);
        }
    }
    fclose(file);
    return limits;
}

/* INFINITY unless the variable holds a positive number. */
static double numberIn(const char *variable) {
    const char *text = getenv(variable);
    long number = text ? strtol(text, NULL, 10) : 0;
    return number > 0 ? (double)number : INFINITY;
}

/* Slurm states a job's share of the machine, in MiB, even where it has no cgroups to enforce that. */
static PrCgroupLimits ownLimits(void) {
    PrCgroupLimits limits = prCgroupLimits("/proc/self/cgroup", "/sys/fs/cgroup");
    double cores = fmin(numberIn("SLURM_CPUS_PER_TASK"), numberIn("SLURM_CPUS_ON_NODE"));
    double mebibytes = fmin(numberIn("SLURM_MEM_PER_NODE"), numberIn("SLURM_MEM_PER_CPU") * cores);
    return (PrCgroupLimits){fmin(limits.cores, cores), fmin(limits.bytes, mebibytes * (1 << 20))};
}

uint32_t prAvailableCores(void) {
    cpu_set_t mask;
    long cores =
        sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)fmax(1, fmin((double)cores, ceil(ownLimits().cores)));
}

uint64_t prAvailableMemory(void) {
    return (uint64_t)fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE), ownLimits().bytes);
}
