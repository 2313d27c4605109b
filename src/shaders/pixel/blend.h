/* Blend modes. The first input is A, in front; the second is B, behind. */
#pragma once

#include "../shared.h"

#define PR_BLEND_OVER 0
#define PR_BLEND_UNDER 1
#define PR_BLEND_ADD 2

/* The variant is the mode, plus this times the choice of alpha. */
#define PR_BLEND_ALPHA_STEP 64
#define PR_BLEND_ALPHA_FORMULA 0
#define PR_BLEND_ALPHA_A 1
#define PR_BLEND_ALPHA_B 2
#define PR_BLEND_ALPHA_UNION 3

#ifdef PR_PIXEL_CODE
/* A and B are one channel of each input; a and b are their alphas. */
PR_INLINE Real blendChannel(int mode, Real A, Real B, Real a, Real b) {
    switch (mode) {
    case PR_BLEND_UNDER: return A * (1.0f - b) + B;
    case PR_BLEND_ADD: return A + B;
    default: return A + B * (1.0f - a);
    }
}

PR_INLINE Rgba blend(Pixel pixel, PrNoParams params) {
    Rgba A = pixel.first, B = pixel.second;
    int mode = pixel.variant % PR_BLEND_ALPHA_STEP, choice = pixel.variant / PR_BLEND_ALPHA_STEP;
    Real alpha = choice == PR_BLEND_ALPHA_FORMULA ? blendChannel(mode, A.a, B.a, A.a, B.a)
                 : choice == PR_BLEND_ALPHA_A     ? A.a
                 : choice == PR_BLEND_ALPHA_B     ? B.a
                                                  : A.a + B.a - A.a * B.a;
    return rgba(blendChannel(mode, A.r, B.r, A.a, B.a), blendChannel(mode, A.g, B.g, A.a, B.a),
                blendChannel(mode, A.b, B.b, A.a, B.a), alpha);
}
#endif
