/* The parts of a change of colour space: transfer curves, and a matrix. None touches alpha. */
#pragma once

#include "../shared.h"

/* The variant of a curve. */
#define PR_CURVE_SRGB 1
#define PR_CURVE_POWER 2
#define PR_CURVE_ACESCCT 3

PR_STRUCT(PrTransferParams) {
    float power; /* of PR_CURVE_POWER, in the direction applied */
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

/* IEC 61966-2-1 and ACES S-2016-001. sRGB is arranged so that 1 stays exactly 1. */
PR_INLINE Real decodeChannel(int curve, Real x, float power) {
    if (curve == PR_CURVE_SRGB)
        return select(x > 0.04045f, pow((x - 1.0f) * (1.0f / 1.055f) + 1.0f, real(2.4f)),
                      x * (1.0f / 12.92f));
    if (curve == PR_CURVE_ACESCCT)
        return select(x > 0.155251141552511f, atMost(exp2(atMost(x, 1.5f) * 17.52f - 9.72f), 65504.0f),
                      (x - 0.0729055341958355f) * (1.0f / 10.5402377416545f));
    return signedPower(x, power);
}

PR_INLINE Real encodeChannel(int curve, Real x, float power) {
    if (curve == PR_CURVE_SRGB)
        return select(x > 0.0031308f, (pow(x, real(1.0f / 2.4f)) - 1.0f) * 1.055f + 1.0f, x * 12.92f);
    if (curve == PR_CURVE_ACESCCT)
        return select(x > 0.0078125f, (log2(x) + 9.72f) * (1.0f / 17.52f),
                      x * 10.5402377416545f + 0.0729055341958355f);
    return signedPower(x, power);
}

PR_INLINE Rgba decode(Pixel pixel, PrTransferParams p) {
    Rgba c = pixel.first;
    return rgba(decodeChannel(pixel.variant, c.r, p.power), decodeChannel(pixel.variant, c.g, p.power),
                decodeChannel(pixel.variant, c.b, p.power), c.a);
}

PR_INLINE Rgba encode(Pixel pixel, PrTransferParams p) {
    Rgba c = pixel.first;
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
