/* Between the integer samples of video and R'G'B'. Y', Cb and Cr travel in R, G and B. */
#pragma once

#include "color.h"

/* The variant of fromVideo says where a pixel's chroma is. */
#define PR_CHROMA_OWN 0    /* in the first input, with the luma */
#define PR_CHROMA_APART 1  /* in the second input */
#define PR_CHROMA_FIELDS 2 /* in the second input on even rows, and in the third on odd ones */

PR_STRUCT(PrVideoParams) {
    PrColor red, green, blue; /* the rows of a matrix: three weights, then an offset */
    float alpha_gain;
    float low, high; /* R'G'B' is clamped to these */
};

#ifdef PR_PIXEL_CODE
PR_INLINE Real videoClamp(Real x, PrVideoParams p) {
    return min(max(x, real(p.low)), real(p.high));
}

/* Rounding leaves black a little off 0, which a curve that is steep there would magnify. */
PR_INLINE Real videoValue(Rgba c, PrColor row, PrVideoParams p) {
    Real value = matrixRow(c, row);
    return videoClamp(select(abs(value) < 1e-6f, real(0.0f), value), p);
}

PR_INLINE Rgba fromVideo(Pixel pixel, PrVideoParams p) {
    Rgba c = pixel.first;
    if (pixel.variant == PR_CHROMA_APART)
        c = rgba(c.r, pixel.second.g, pixel.second.b, c.a);
    if (pixel.variant == PR_CHROMA_FIELDS) {
        Mask odd = pixel.y - 2.0f * floor(pixel.y * 0.5f) > 1.0f;
        c = rgba(c.r, select(odd, pixel.third.g, pixel.second.g), select(odd, pixel.third.b, pixel.second.b),
                 c.a);
    }
    Real alpha = c.a * p.alpha_gain;
    return rgba(videoValue(c, p.red, p), videoValue(c, p.green, p), videoValue(c, p.blue, p),
                select(alpha > 0.999999f, real(1.0f), alpha));
}

PR_INLINE Rgba toVideo(Pixel pixel, PrVideoParams p) {
    Rgba c = pixel.first;
    c = rgba(videoClamp(c.r, p), videoClamp(c.g, p), videoClamp(c.b, p), unit(c.a));
    return rgba(matrixRow(c, p.red), matrixRow(c, p.green), matrixRow(c, p.blue), c.a * p.alpha_gain);
}

/* BT.2020's camera curve, in which its constant luminance is defined. */
PR_INLINE Real cameraLight(Real x) {
    return select(x < 0.0812429f, x * (1.0f / 4.5f),
                  pow((x + 0.0992968f) * (1.0f / 1.0992968f), real(1.0f / 0.45f)));
}

PR_INLINE Real cameraCode(Real x) {
    return select(x < 0.018054f, x * 4.5f, 1.0992968f * pow(x, real(0.45f)) - 0.0992968f);
}

/* From Y', Cb and Cr to R'G'B'. Green is what is left of the luminance, in linear light. */
PR_INLINE Rgba fromConstantLuminance(Pixel pixel, PrNoParams params) {
    Rgba c = pixel.first;
    Real blue = unit(c.r + c.g * select(c.g > 0.0f, real(1.5816f), real(1.9404f)));
    Real red = unit(c.r + c.b * select(c.b > 0.0f, real(0.9936f), real(1.7184f)));
    Real green = cameraLight(unit(c.r)) - 0.2627f * cameraLight(red) - 0.0593f * cameraLight(blue);
    return rgba(red, cameraCode(unit(green * (1.0f / 0.6780f))), blue, c.a);
}
#endif
