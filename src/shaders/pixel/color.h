/* The parts of a change of colour space: transfer curves, and a matrix. None touches alpha. */
#pragma once

#include "../shared.h"

/* The variant of a curve. */
#define PR_CURVE_SRGB 1
#define PR_CURVE_POWER 2
#define PR_CURVE_ACESCCT 3
#define PR_CURVE_PQ 4
#define PR_CURVE_HLG 5
#define PR_CURVE_LOG 6
#define PR_CURVE_ST428 7
#define PR_CURVE_HLG_SCENE 8 /* HLG's curve alone, without what a display adds */

/* In cd/m2: what a light of 1 stands for in the HDR curves. */
#define PR_REFERENCE_WHITE 203.0f

PR_STRUCT(PrTransferParams) {
    float power; /* of PR_CURVE_POWER, in the direction applied; of PR_CURVE_LOG, its decades */
};

/* Each row holds the weights of R, G and B, then an offset. */
PR_STRUCT(PrMatrixParams) {
    PrColor red, green, blue;
};

#ifdef PR_PIXEL_CODE
/* Mirrored below zero, so that it can be undone. */
PR_INLINE Real signedPower(Real x, float power) {
    Real size = pow(abs(x), real(power));
    return select(x > 0.0f, size, select(x < 0.0f, 0.0f - size, x));
}

/* The curves of BT.2100, which hold no light below 0 or above their peak. HLG's give the scene's light. */
PR_INLINE Real fromPq(Real x) {
    Real root = pow(unit(x), real(32.0f / 2523.0f));
    Real ratio = atLeast(root - 0.8359375f, 0.0f) / (18.8515625f - 18.6875f * root);
    return pow(ratio, real(16384.0f / 2610.0f)) * (10000.0f / PR_REFERENCE_WHITE);
}

PR_INLINE Real toPq(Real x) {
    Real root = pow(unit(x * (PR_REFERENCE_WHITE / 10000.0f)), real(2610.0f / 16384.0f));
    return pow((0.8359375f + 18.8515625f * root) / (1.0f + 18.6875f * root), real(2523.0f / 32.0f));
}

PR_INLINE Real fromHlg(Real x) {
    Real upper = (exp((unit(x) - 0.55991073f) * (1.0f / 0.17883277f)) + 0.28466892f) * (1.0f / 12.0f);
    return select(x > 0.5f, upper, unit(x) * unit(x) * (1.0f / 3.0f));
}

PR_INLINE Real toHlg(Real x) {
    Real upper = log(atLeast(12.0f * unit(x), 1.0f) - 0.28466892f) * 0.17883277f + 0.55991073f;
    return select(x > 1.0f / 12.0f, upper, sqrt(3.0f * unit(x)));
}

/* An HLG display raises the luminance to a power, and leaves the ratios of the channels as they are. */
PR_INLINE Rgba raiseLuminance(Rgba c, float power, float gain) {
    Real luminance = 0.2627f * c.r + 0.6780f * c.g + 0.0593f * c.b;
    Real factor = select(luminance > 0.0f, pow(luminance, real(power - 1.0f)) * gain, real(0.0f));
    return rgba(c.r * factor, c.g * factor, c.b * factor, c.a);
}

/* IEC 61966-2-1, ACES S-2016-001 and ITU-T H.273. sRGB is arranged so that 1 stays exactly 1. */
PR_INLINE Real decodeChannel(int curve, Real x, float power) {
    if (curve == PR_CURVE_PQ)
        return fromPq(x);
    if (curve == PR_CURVE_HLG || curve == PR_CURVE_HLG_SCENE)
        return fromHlg(x);
    if (curve == PR_CURVE_LOG)
        return select(x > 0.0f, exp2((x - 1.0f) * (power * 3.32192809f)), real(0.0f));
    if (curve == PR_CURVE_ST428)
        return signedPower(x, 2.6f) * (52.37f / 48.0f);
    if (curve == PR_CURVE_SRGB)
        return select(x > 0.04045f, pow((x - 1.0f) * (1.0f / 1.055f) + 1.0f, real(2.4f)),
                      x * (1.0f / 12.92f));
    if (curve == PR_CURVE_ACESCCT)
        return select(x > 0.155251141552511f, atMost(exp2(atMost(x, 1.5f) * 17.52f - 9.72f), 65504.0f),
                      (x - 0.0729055341958355f) * (1.0f / 10.5402377416545f));
    return signedPower(x, power);
}

PR_INLINE Real encodeChannel(int curve, Real x, float power) {
    if (curve == PR_CURVE_PQ)
        return toPq(x);
    if (curve == PR_CURVE_HLG || curve == PR_CURVE_HLG_SCENE)
        return toHlg(x);
    if (curve == PR_CURVE_LOG)
        return select(x > 0.0f, atLeast(log2(x) / (power * 3.32192809f) + 1.0f, 0.0f), real(0.0f));
    if (curve == PR_CURVE_ST428)
        return signedPower(x * (48.0f / 52.37f), 1.0f / 2.6f);
    if (curve == PR_CURVE_SRGB)
        return select(x > 0.0031308f, (pow(x, real(1.0f / 2.4f)) - 1.0f) * 1.055f + 1.0f, x * 12.92f);
    if (curve == PR_CURVE_ACESCCT)
        return select(x > 0.0078125f, (log2(x) + 9.72f) * (1.0f / 17.52f),
                      x * 10.5402377416545f + 0.0729055341958355f);
    return signedPower(x, power);
}

PR_INLINE Rgba decode(Pixel pixel, PrTransferParams p) {
    Rgba c = pixel.first;
    c = rgba(decodeChannel(pixel.variant, c.r, p.power), decodeChannel(pixel.variant, c.g, p.power),
             decodeChannel(pixel.variant, c.b, p.power), c.a);
    if (pixel.variant == PR_CURVE_HLG)
        return raiseLuminance(c, 1.2f, 1000.0f / PR_REFERENCE_WHITE);
    return c;
}

PR_INLINE Rgba encode(Pixel pixel, PrTransferParams p) {
    Rgba c = pixel.first;
    if (pixel.variant == PR_CURVE_HLG) /* the gain is (203 / 1000) ^ (1 / 1.2) */
        c = raiseLuminance(c, 1.0f / 1.2f, 0.264797186f);
    return rgba(encodeChannel(pixel.variant, c.r, p.power), encodeChannel(pixel.variant, c.g, p.power),
                encodeChannel(pixel.variant, c.b, p.power), c.a);
}

PR_INLINE Real matrixRow(Rgba c, PrColor row) {
    return weighted(c.r, row.r) + weighted(c.g, row.g) + weighted(c.b, row.b) + row.a;
}

PR_INLINE Rgba colorMatrix(Pixel pixel, PrMatrixParams p) {
    Rgba c = pixel.first;
    return rgba(matrixRow(c, p.red), matrixRow(c, p.green), matrixRow(c, p.blue), c.a);
}
#endif
