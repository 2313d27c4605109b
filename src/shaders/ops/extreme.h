/* The least or the greatest of each channel over some pixels along one axis: those `stride` times t away, for
 * t from -reach to reach, but none further than `limit`. NaNs are left out.
 *
 * The result then moves by `fraction` of the way to what it would be with the two pixels at limit + 1 too. */
#pragma once

#include "../shared.h"

/* Bits of the variant. */
#define PR_EXTREME_GREATEST 1
#define PR_EXTREME_VERTICAL 2

#define PR_EXTREME_REACH_LIMIT 8

PR_STRUCT(PrExtremeParams) {
    PrRect edge_clamp; /* coordinates are clamped into it before the input is read */
    int reach, stride, limit;
    float fraction;
};

#ifdef PR_PIXEL_CODE
PR_INLINE Real extremeOf(int variant, Real a, Real b) {
    return (variant & PR_EXTREME_GREATEST) != 0 ? max(a, b) : min(a, b);
}

/* `wider` is the extreme with the two further pixels. */
PR_INLINE Real partWay(Real extreme, Real wider, float fraction) {
    return select(extreme == wider, extreme, extreme * (1.0f - fraction) + wider * fraction);
}
#endif
