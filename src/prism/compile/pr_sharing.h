/* Sharing: finds the work that several outputs, or several frames, have in common.
 *
 * Equal operations may still give different pixels, if fusion has rounded their inputs at different places.
 * So results are known by a key that covers those places too, and sharing never changes a pixel. */
#pragma once

#include "compile/pr_fusion.h"

/* Gives each operation and group its key, and each result that an earlier pass makes already its twin. */
PrStatus prShare(const PrProgram *program, const PrPassListDesc *desc, PrArena *arena, PrFusion *fusion,
                 PrError *error);
