/* Blend modes. The first input is A, in front; the second is B, behind. */
#pragma once

#include "../shared.h"

#define PR_BLEND_OVER 0
#define PR_BLEND_UNDER 1
#define PR_BLEND_ADD 2
#define PR_BLEND_SUBTRACT 3
#define PR_BLEND_MULTIPLY 4
#define PR_BLEND_DIVIDE 5
#define PR_BLEND_SCREEN 6
#define PR_BLEND_OVERLAY 7
#define PR_BLEND_MIN 8
#define PR_BLEND_MAX 9
#define PR_BLEND_DIFFERENCE 10
#define PR_BLEND_AVERAGE 11
#define PR_BLEND_IN 12
#define PR_BLEND_OUT 13
#define PR_BLEND_ATOP 14
#define PR_BLEND_XOR 15
#define PR_BLEND_MASK 16
#define PR_BLEND_STENCIL 17
#define PR_BLEND_MATTE 18
#define PR_BLEND_COPY 19
#define PR_BLEND_DISJOINT_OVER 20
#define PR_BLEND_CONJOINT_OVER 21

/* The variant is the mode, plus this times the choice of alpha. */
#define PR_BLEND_ALPHA_UNIT 64
#define PR_BLEND_ALPHA_FORMULA 0
#define PR_BLEND_ALPHA_A 1
#define PR_BLEND_ALPHA_B 2
#define PR_BLEND_ALPHA_UNION 3

PR_STRUCT(PrDepthParams) {
    int channel;
    int inverse; /* whether larger is nearer */
    float softness;
};

#ifdef PR_PIXEL_CODE
/* The usual formula falls as either value rises once the other is past 1. */
PR_INLINE Real screened(Real A, Real B) {
    return select(either(A > 1.0f, B > 1.0f), select(A > B, A, B), A + B - A * B);
}

/* A and B are one channel of each input; a and b are their alphas. */
PR_INLINE Real blendChannel(int mode, Real A, Real B, Real a, Real b) {
    switch (mode) {
    case PR_BLEND_UNDER: return A * (1.0f - b) + B;
    case PR_BLEND_ADD: return A + B;
    case PR_BLEND_SUBTRACT: return A - B;
    case PR_BLEND_MULTIPLY: return select(both(A < 0.0f, B < 0.0f), A, A * B);
    case PR_BLEND_DIVIDE: return select(either(B == 0.0f, both(A < 0.0f, B < 0.0f)), real(0.0f), A / B);
    case PR_BLEND_SCREEN: return screened(A, B);
    case PR_BLEND_OVERLAY:
        return select(B > 0.5f, screened(A, 2.0f * B - 1.0f),
                      select(both(A < 0.0f, B < 0.0f), A, 2.0f * A * B));
    case PR_BLEND_MIN: return min(A, B);
    case PR_BLEND_MAX: return max(A, B);
    case PR_BLEND_DIFFERENCE: return abs(A - B);
    case PR_BLEND_AVERAGE: return A * 0.5f + B * 0.5f;
    case PR_BLEND_IN: return A * b;
    case PR_BLEND_OUT: return A * (1.0f - b);
    case PR_BLEND_ATOP: return A * b + B * (1.0f - a);
    case PR_BLEND_XOR: return A * (1.0f - b) + B * (1.0f - a);
    case PR_BLEND_MASK: return B * a;
    case PR_BLEND_STENCIL: return B * (1.0f - a);
    case PR_BLEND_MATTE: return A * a + B * (1.0f - a);
    case PR_BLEND_COPY: return A;
    case PR_BLEND_DISJOINT_OVER: return A + B * select(b > 0.0f, unit((1.0f - a) / b), unit(1.0f - a));
    case PR_BLEND_CONJOINT_OVER: return A + B * select(b > 0.0f, unit(1.0f - a / b), unit(1.0f - a));
    default: return A + B * (1.0f - a);
    }
}

PR_INLINE Rgba blend(Pixel pixel, PrNoParams params) {
    Rgba A = pixel.first, B = pixel.second;
    int mode = pixel.variant % PR_BLEND_ALPHA_UNIT, choice = pixel.variant / PR_BLEND_ALPHA_UNIT;
    Real alpha = choice == PR_BLEND_ALPHA_FORMULA ? blendChannel(mode, A.a, B.a, A.a, B.a)
                 : choice == PR_BLEND_ALPHA_A     ? A.a
                 : choice == PR_BLEND_ALPHA_B     ? B.a
                                                  : A.a + B.a - A.a * B.a;
    return rgba(blendChannel(mode, A.r, B.r, A.a, B.a), blendChannel(mode, A.g, B.g, A.a, B.a),
                blendChannel(mode, A.b, B.b, A.a, B.a), alpha);
}

/* How much the first depth is in front of the second, in every channel. Zero is the farthest. */
PR_INLINE Rgba depthOrder(Pixel pixel, PrDepthParams p) {
    Real a = channelOf(pixel.first, p.channel), b = channelOf(pixel.second, p.channel);
    Real lead = select(a == b, real(0.0f), p.inverse != 0 ? a - b : b - a);
    Real front = select(lead < 0.0f, real(0.0f), real(1.0f));
    if (p.softness > 0.0f)
        front = unit(lead / p.softness + 0.5f);
    front = select(b == 0.0f, real(1.0f), select(a == 0.0f, real(0.0f), front));
    return rgba(front, front, front, front);
}
#endif
