/* What comes before and after the blur of a glow, a light wrap and a sharpening. */
#pragma once

#include "../shared.h"

PR_STRUCT(PrEmitParams) {
    float threshold;
};

PR_STRUCT(PrUnsharpParams) {
    float amount;
};

/* Bits of addLight's variant. */
#define PR_LIGHT_INSIDE 1 /* only where the picture has alpha */
#define PR_LIGHT_ALONE 2  /* without the picture */

/* The variant of unsharp. */
#define PR_UNSHARP_CLAMP 1

#ifdef PR_PIXEL_CODE
PR_INLINE Real lightIn(Real x) {
    return select(both(x > 0.0f, isFinite(x)), x, real(0.0f));
}

PR_INLINE Real coverageOf(Rgba color) {
    return min(max(color.a, 0.0f), 1.0f);
}

/* The light of the first input that is above the threshold, with its hue, and that the second lets through.
 */
PR_INLINE Rgba emitLight(Pixel pixel, PrEmitParams params) {
    Real r = lightIn(pixel.first.r), g = lightIn(pixel.first.g), b = lightIn(pixel.first.b);
    Real peak = max(max(r, g), max(b, 1e-30f));
    Real share = max(1.0f - params.threshold / peak, 0.0f) * (1.0f - coverageOf(pixel.second));
    return rgba(r * share, g * share, b * share, real(0.0f));
}

/* Adds the second input's light to the first. */
PR_INLINE Rgba addLight(Pixel pixel, PrColor gain) {
    Rgba c = pixel.first, light = pixel.second;
    Real share = (pixel.variant & PR_LIGHT_INSIDE) != 0 ? coverageOf(c) : real(1.0f);
    if ((pixel.variant & PR_LIGHT_ALONE) != 0)
        c = rgba(real(0.0f), real(0.0f), real(0.0f), real(0.0f));
    return rgba(c.r + light.r * share * gain.r, c.g + light.g * share * gain.g,
                c.b + light.b * share * gain.b, c.a);
}

PR_INLINE Real unsharpChannel(Real x, Real blurred, float amount, int variant) {
    Real sharp = x + (x - blurred) * amount, least = min(x, 0.0f);
    return variant == PR_UNSHARP_CLAMP ? select(sharp < least, least, sharp) : sharp;
}

/* Takes the first input further from the second, which is its blur. */
PR_INLINE Rgba unsharp(Pixel pixel, PrUnsharpParams params) {
    Rgba c = pixel.first, blurred = pixel.second;
    Real alpha = unsharpChannel(c.a, blurred.a, params.amount, pixel.variant), most = max(c.a, 1.0f);
    if (pixel.variant == PR_UNSHARP_CLAMP)
        alpha = select(alpha > most, most, alpha);
    return rgba(unsharpChannel(c.r, blurred.r, params.amount, pixel.variant),
                unsharpChannel(c.g, blurred.g, params.amount, pixel.variant),
                unsharpChannel(c.b, blurred.b, params.amount, pixel.variant), alpha);
}
#endif
