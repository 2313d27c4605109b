/* Hands a job to Slurm: an array for each step, through sbatch. */
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "farm.h"

static void putScript(FILE *script, const FarmJob *job, const FarmStep *step, uint32_t threads) {
    size_t count = json_array_size(step->chunks);
    fprintf(script, "#!/bin/bash\n#SBATCH --job-name=%s-%s\n#SBATCH --array=0-%zu\n",
            *job->shot ? job->shot : job->name, step->name, count - 1);
    if (threads)
        fprintf(script, "#SBATCH --cpus-per-task=%u\n", threads);
    fputs("chunks=(", script);
    for (size_t i = 0; i < count; i++)
        fprintf(script, "%s%s", i ? " " : "", json_string_value(json_array_get(step->chunks, i)));
    fprintf(script, ")\nframes=${chunks[SLURM_ARRAY_TASK_ID]}\n%s", step->command);
}

/* Gives an exit status. sbatch says why it refuses on standard error, which is ours. */
static int runSbatch(const char **words, FILE *script, FILE *answer) {
    rewind(script);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, fileno(script), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(answer), STDOUT_FILENO);
    pid_t child;
    int ended, failure = posix_spawnp(&child, *words, &files, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&files);
    if (failure)
        return cliFail(CLI_FAILED, "cannot run sbatch, which is part of Slurm: %s", strerror(failure));
    if (waitpid(child, &ended, 0) < 0 || ended != 0)
        return cliFail(CLI_FAILED, "sbatch did not take the job");
    rewind(answer);
    return CLI_OK;
}

/* `id` is that of the job to wait for, or 0, and becomes this one's. */
static int submitStep(const FarmJob *job, const FarmStep *step, CliTexts options, uint32_t threads,
                      unsigned long *id) {
    const char **words = calloc(options.count + 5, sizeof *words), **word = words;
    FILE *script = tmpfile(), *answer = tmpfile();
    int status = words && script && answer ? CLI_OK : CLI_FAILED;
    char dependency[64], line[64] = "";
    if (status == CLI_OK) {
        *word++ = "sbatch";
        for (size_t i = 0; i < options.count; i++)
            *word++ = options.items[i];
        *word++ = "--parsable";
        snprintf(dependency, sizeof dependency, "--dependency=afterok:%lu", *id);
        word[0] = *id ? dependency : NULL;
        word[1] = *id ? "--kill-on-invalid-dep=yes" : NULL;
        putScript(script, job, step, threads);
        status = runSbatch(words, script, answer);
    } else {
        cliFail(status, "cannot make the job's script: %s", strerror(errno));
    }
    if (status == CLI_OK && !(fgets(line, sizeof line, answer) && (*id = strtoul(line, NULL, 10))))
        status = cliFail(CLI_FAILED, "sbatch gave no job ID");
    if (script)
        fclose(script);
    if (answer)
        fclose(answer);
    free(words);
    return status;
}

int farmSubmitToSlurm(const FarmJob *job, CliTexts sbatch_options, uint32_t threads, bool dry_run) {
    unsigned long id = 0;
    for (const FarmStep *step = job->steps; step < job->steps + job->step_count; step++) {
        if (dry_run) {
            putScript(stdout, job, step, threads);
            continue;
        }
        if (submitStep(job, step, sbatch_options, threads, &id) != CLI_OK)
            return CLI_FAILED;
        printf("%lu%s%s\n", id, *job->shot ? " " : "", job->shot);
        fflush(stdout); /* the job is in the queue now, even if this program is stopped */
    }
    return CLI_OK;
}
