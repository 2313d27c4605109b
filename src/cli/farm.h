/* A render as a farm runs it: steps, each a Bash script that is run once for each of its chunks of frames. */
#pragma once

#include "cli.h"

typedef struct FarmStep {
    const char *name;
    char *command;  /* lines of Bash that render the frames in $frames */
    json_t *chunks; /* frame ranges */
} FarmStep;

/* The render of one comp, or of one shot of a list. Its names hold only letters, digits, dots, hyphens and
 * underscores. */
typedef struct FarmJob {
    char name[64];
    char shot[48];     /* its number in the list and its name, as in "3-sh030"; empty without a list */
    FarmStep steps[2]; /* each waits for the one before */
    size_t step_count;
} FarmJob;

/* All give an exit status. With `dry_run`, the scripts are printed instead. */
int farmSubmitToSlurm(const FarmJob *job, CliTexts sbatch_options, uint32_t threads, bool dry_run);

/* Adds a job to the list of a template's steps. Those of different jobs do not wait for one another. */
int farmAddToOpenJd(const FarmJob *job, json_t *steps);
int farmPrintOpenJd(const char *name, json_t *steps);
