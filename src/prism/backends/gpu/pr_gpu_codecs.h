/* Hands a job's files to the codecs of the device, where they take them. */
#pragma once

#include "backends/gpu/pr_gpu.h"

/* If the device decodes what a pass loads, adds the tasks, says where each surface's pixels will be, and
 * gives true. */
bool prGpuAddDecoding(PrGpuJob *job, const PrPass *pass);

/* Likewise for one of the job's outputs, whose planes start at `first_plane`. */
bool prGpuAddEncoding(PrGpuJob *job, size_t output, size_t first_plane);
