/* What the read node does to a file's samples, apart from colour. */
#pragma once

#include "../shared.h"

#define PR_PICK_ZERO 4
#define PR_PICK_ONE 5

/* Where each channel comes from: 0 to 3 for R, G, B and A, or one of the two above. */
PR_STRUCT(PrPickParams) {
    int r, g, b, a;
};

#ifdef PR_PIXEL_CODE
PR_INLINE Real picked(Rgba color, int from) {
    return from == PR_PICK_ZERO ? real(0.0f) : from == PR_PICK_ONE ? real(1.0f) : channelOf(color, from);
}

PR_INLINE Rgba pick(Pixel pixel, PrPickParams params) {
    Rgba c = pixel.first;
    return rgba(picked(c, params.r), picked(c, params.g), picked(c, params.b), picked(c, params.a));
}

PR_INLINE Real finiteOrZero(Real x) {
    return select(isFinite(x), x, real(0.0f));
}

PR_INLINE Rgba fixNan(Pixel pixel, PrNoParams params) {
    Rgba c = pixel.first;
    return rgba(finiteOrZero(c.r), finiteOrZero(c.g), finiteOrZero(c.b), finiteOrZero(c.a));
}
#endif
