/* Patterns that run from one colour to another: ramps, rings and squares. */
#pragma once

#include "../shared.h"

/* The amount is 0 at (x, y), and grows by `across` and `down` for each pixel. */
PR_STRUCT(PrRampParams) {
    PrColor from, to;
    float x, y, across, down;
};

/* The amount is 1 at (x, y). It is 0 where the offset, scaled by `across` and `down`, has length 1. */
PR_STRUCT(PrRadialParams) {
    PrColor from, to;
    float x, y, across, down;
    float softness;
};

PR_STRUCT(PrCheckerParams) {
    PrColor from, to;
    float x, y, width, height; /* of a square of the first colour */
};

/* The variant of a ramp or a radial. */
#define PR_FALLOFF_LINEAR 0
#define PR_FALLOFF_SMOOTH 1

#ifdef PR_PIXEL_CODE
PR_INLINE Rgba between(PrColor from, PrColor to, Real amount) {
    Real rest = 1.0f - amount;
    return rgba(from.r * rest + to.r * amount, from.g * rest + to.g * amount, from.b * rest + to.b * amount,
                from.a * rest + to.a * amount);
}

PR_INLINE Rgba ramp(Pixel pixel, PrRampParams p) {
    Real amount = unit((pixel.x - p.x) * p.across + (pixel.y - p.y) * p.down);
    return between(p.from, p.to, pixel.variant == PR_FALLOFF_SMOOTH ? eased(amount) : amount);
}

/* The edge is never sharper than a pixel. */
PR_INLINE Rgba radial(Pixel pixel, PrRadialParams p) {
    Real u = (pixel.x - p.x) * p.across, v = (pixel.y - p.y) * p.down, reach = lengthOf(u, v);
    Real per_pixel = lengthOf(u * p.across, v * p.down) / atLeast(reach, 1e-20f);
    Real width = atLeast(select(per_pixel > p.softness, per_pixel, real(p.softness)), 1e-20f);
    Real amount = unit((1.0f - 0.5f * p.softness - reach) / width + 0.5f);
    return between(p.from, p.to, pixel.variant == PR_FALLOFF_SMOOTH ? eased(amount) : amount);
}

/* How much of the way from 0 to x lies in odd squares. */
PR_INLINE Real oddLength(Real x, float size) {
    Real pairs = floor(x / (2.0f * size));
    return pairs * size + atLeast(x - pairs * 2.0f * size - size, 0.0f);
}

PR_INLINE Real oddShare(Real center, float size) {
    Real near = center - floor(center / (2.0f * size)) * 2.0f * size;
    return oddLength(near + 0.5f, size) - oddLength(near - 0.5f, size);
}

PR_INLINE Rgba checker(Pixel pixel, PrCheckerParams p) {
    Real u = oddShare(pixel.x - p.x, p.width), v = oddShare(pixel.y - p.y, p.height);
    return between(p.from, p.to, u + v - 2.0f * u * v);
}
#endif
