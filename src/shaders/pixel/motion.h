/* The per-pixel parts of working with motion. A vector is in pixels, right and down. */
#pragma once

#include "../shared.h"

/* A vector is (first.r, first.g) - neutral, times `rg`, plus (first.b, first.a) times `ba`. */
PR_STRUCT(PrVectorParams) {
    float neutral, rg_x, rg_y, ba_x, ba_y;
    float limit; /* a longer one is shortened to this */
};

#ifdef PR_PIXEL_CODE
/* What optical flow matches: about even to the eye, bounded, and with some alpha so that black shows. */
PR_INLINE Rgba brightness(Pixel pixel, PrNoParams params) {
    Rgba c = pixel.first;
    Real root = sqrt(min(max(c.r * 0.3f + c.g * 0.5f + c.b * 0.2f, 0.0f), 10000.0f));
    return rgba(root / (1.0f + 0.25f * root) + 0.1f * unit(c.a), real(0.0f), real(0.0f), real(0.0f));
}

/* One that is not finite becomes zero. */
PR_INLINE Rgba vectorIn(Pixel pixel, PrVectorParams p) {
    Rgba c = pixel.first;
    Real x = weighted(c.r - p.neutral, p.rg_x) + weighted(c.b, p.ba_x);
    Real y = weighted(c.g - p.neutral, p.rg_y) + weighted(c.a, p.ba_y), length = lengthOf(x, y);
    Real share = p.limit / max(length, p.limit);
    Mask finite = both(both(isFinite(x), isFinite(y)), isFinite(length));
    return rgba(select(finite, x * share, real(0.0f)), select(finite, y * share, real(0.0f)), real(0.0f),
                real(0.0f));
}
#endif
