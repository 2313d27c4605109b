/* Working on a smaller copy of a picture, so that the cost of a wide filter stops growing. Both ways use a
 * tent, which unlike a box keeps a point's position. */
#pragma once

#include "compile/pr_lower.h"

/* One pixel of the result covers x by y pixels of `op`. */
PrStatus prLowerTent(PrLowering *lowering, const PrOp **op, PrRect window, PrRect edge_clamp, float x,
                     float y, PrError *error);

/* Shrinks about the origin. The border pixels of `edge_clamp` repeat beyond it, and it is changed to the
 * rectangle of which the same is true afterwards. */
PrStatus prLowerShrink(PrLowering *lowering, const PrOp **op, PrRect *edge_clamp, const int32_t factor[2],
                       PrError *error);

/* Undoes prLowerShrink. */
PrStatus prLowerEnlarge(PrLowering *lowering, const PrOp **op, PrRect window, const int32_t factor[2],
                        PrError *error);

/* What shrinking and enlarging add to a filter's variance, in pixels squared of the larger picture. */
static inline double prShrinkVariance(int32_t factor) {
    return ((double)factor * factor + (factor % 2 ? -1 : 0.5)) / 3;
}
