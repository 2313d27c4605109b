/* Which frames of a graph have files on disk. */
#pragma once

#include "compile/pr_lower.h"

/* The first and last frame for which the nodes upstream of `nodes` have files on disk, once time nodes have
 * had their say. */
PrStatus prFindFrameRange(const PrLowerContext *context, const PrNode *const *nodes, size_t node_count,
                          PrFrameRange *range, PrError *error);
