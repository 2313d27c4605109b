/* What many gathers need: arithmetic on whole pixels, and reading between them. */
#pragma once

#include "../ops/gather.h"

#ifdef PR_GATHER_CODE
PR_INLINE Rgba allChannels(Real x) {
    return rgba(x, x, x, x);
}

PR_INLINE Rgba scaled(Rgba c, Real weight) {
    return rgba(c.r * weight, c.g * weight, c.b * weight, c.a * weight);
}

PR_INLINE Rgba addScaled(Rgba sum, Rgba c, Real weight) {
    return rgba(sum.r + c.r * weight, sum.g + c.g * weight, sum.b + c.b * weight, sum.a + c.a * weight);
}

PR_INLINE Rgba mixed(Rgba from, Rgba to, Real share) {
    return addScaled(scaled(from, 1.0f - share), to, share);
}

PR_INLINE Rgba selectPixel(Mask mask, Rgba a, Rgba b) {
    return rgba(select(mask, a.r, b.r), select(mask, a.g, b.g), select(mask, a.b, b.b),
                select(mask, a.a, b.a));
}

/* A bilinear read, with pixel centres at halves. All four pixels must lie within the reach, and one that is
 * not finite spoils the result even with a weight of zero. */
PR_INLINE Rgba sampleAt(Gather g, int input, Real x, Real y) {
    Real left = floor(x - 0.5f), top = floor(y - 0.5f), across = x - 0.5f - left;
    Rgba upper = mixed(readAt(g, input, left, top), readAt(g, input, left + 1.0f, top), across);
    Rgba lower = mixed(readAt(g, input, left, top + 1.0f), readAt(g, input, left + 1.0f, top + 1.0f), across);
    return mixed(upper, lower, y - 0.5f - top);
}
#endif
