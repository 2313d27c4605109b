/* How much of the machine this process may use. */
#pragma once

#include <prism/pr_base.h>

/* Cores: the affinity mask, capped by the cgroup's CPU quota and by a Slurm job's share. At least 1. */
uint32_t prAvailableCores(void);

/* Bytes: the machine's memory, capped by the cgroup's limit and by a Slurm job's share. */
uint64_t prAvailableMemory(void);

/* The tightest limits of cgroup v1 and v2 on the way from a process's own group up to the root;
 * INFINITY where there is none. `membership` is a file like /proc/self/cgroup, `mount` a folder like
 * /sys/fs/cgroup. */
typedef struct PrCgroupLimits {
    double cores, bytes;
} PrCgroupLimits;

PrCgroupLimits prCgroupLimits(const char *membership, const char *mount);
