/* Tells whether a file that was written earlier is still sound. */
#pragma once

#include "base/pr_workers.h"

/* Decodes a still to its end. Of a movie it checks only that the container is whole, and has at least
 * `frame_count` frames. A damaged file is PR_ERROR_BAD_FILE; any other failure says nothing about the file.
 */
PrStatus prFileVerify(const char *path, size_t frame_count, PrWorkers *workers, PrError *error);
