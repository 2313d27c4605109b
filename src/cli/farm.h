/* A render as a farm runs it: steps, each a Bash script that is run once for each of its chunks of frames. */
#pragma once

#include "cli.h"

typedef struct FarmStep {
    const char *name;
    char *command;  /* lines of Bash that render the frames in $frames */
    json_t *chunks; /* frame ranges */
} FarmStep;

typedef struct FarmJob {
    char name[64];     /* letters, digits, dots, hyphens and underscores */
    FarmStep steps[2]; /* each waits for the one before */
    size_t step_count;
} FarmJob;

/* Both give an exit status. With `dry_run`, the scripts are printed instead. */
int farmSubmitToSlurm(const FarmJob *job, CliTexts sbatch_options, uint32_t threads, bool dry_run);
int farmPrintOpenJd(const FarmJob *job);
