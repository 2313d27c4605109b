/* Tells whether a file that was written earlier is still sound. */
#pragma once

#include "base/pr_workers.h"

/* Decodes a still to its end. Of a movie it checks only that the container is whole. A damaged file is
 * PR_ERROR_BAD_FILE; any other failure says nothing about the file. */
PrStatus prFileVerify(const char *path, PrWorkers *workers, PrError *error);
