/* A gather: a function that makes one pixel from any pixels of its inputs within a stated reach.
 *
 * Any `PR_INLINE Rgba name(Gather g, PrParams p)` in a header of gather/ is one. It is written in the subset
 * of shared.h, inside `#ifdef PR_GATHER_CODE`. `g` has the members x, y, table and variant of a Pixel. Each
 * back end also supplies these, where `input` is a constant from 0 to 2:
 *
 *   readNear(g, input, dx, dy)     the pixel at an offset, in ints, which must lie within the reach
 *   readScaled(g, input, dx, dy)   the same for an input with a `shift`, in that input's pixels
 *   readAt(g, input, x, y)         the pixel that holds a place, in Reals and in the input's own coordinates.
 *                                  A place beyond the reach is held at it. It costs several times as much.
 *   readShared(g, input, x, y)     the same at ints, where all pixels look at one place, as for a filter's
 *                                  weights. The place must lie within the reach.
 *   lesser(a, b), greater(a, b)    min and max, faster, for operands that are not NaN
 *   PR_UNROLL                      goes before a loop with a constant count of at most 16
 *
 * gather/common.h adds bilinear reads. A channel that is read and not used costs nothing on the CPU. One
 * pixel's loops must stay well below 65,535 turns in all, where Mesa's software driver ends them. */
#pragma once

#include "../shared.h"

/* The most reach of an input that is not `far`. */
#define PR_GATHER_NEAR_LIMIT 64

/* How a gather reads one input. Zeroed, it reads only the pixel under its own. */
PR_STRUCT(PrGatherInput) {
    PrRect edge_clamp;    /* coordinates are clamped into it, unless it is empty */
    int reach_x, reach_y; /* in the input's pixels, beyond those that lie under the result's pixel */

    /* The input has 2^shift pixels along each axis for one of the result's, from -4 to 4. Offsets count from
     * the first of them, which is (x, y) * 2^shift, rounded down. */
    int shift;

    int far; /* it is read only with readAt and sampleAt, so its reach costs the CPU nothing */
};
