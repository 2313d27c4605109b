/* Whether a render is long enough to be worth starting a GPU for. */
#pragma once

#include "compile/pr_program.h"

/* `program` is the render's first frame, and stands for all of them. The answer comes from a fixed model and
 * never from a clock: back ends round differently, and the same command must give the same bytes every time.
 */
bool prGpuPays(const PrProgram *program, size_t frame_count, uint32_t threads, bool device_codecs);
