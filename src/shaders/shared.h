/* The types that the host and the shaders lay out alike. Every member takes 4 bytes.
 *
 * The headers in pixel/ and ops/ are written in the subset that C and Slang share. Nodes include them for
 * their structs. A prelude (prelude.slang, or the CPU back end's) defines PR_PIXEL_CODE, which turns their
 * functions on, and supplies:
 *
 *   Real           a float in Slang, a vector of floats in C. A float operand is spread over the lanes;
 *                  as an argument or initializer, write real(x).
 *   Mask           what comparing Reals gives. Use select(mask, a, b), both(m, n) and either(m, n);
 *                  `if` may test parameters, never pixels.
 *   min, max       give the other operand for a NaN
 *   abs, floor, sqrt, pow, exp, log, exp2, log2, sin, cos, atan2, isFinite
 *   threePows(a, b, c, a_power, b_power, c_power)   gives ThreeReals, with x, y and z, faster than pow would
 *   Bits           32 unsigned bits for each Real, for hashes: bits(whole) wraps, and realOf(bits) goes back
 *   tableAt(table, index)   the operation's table at a whole Real, which must be in range; a float is
 *                  cheaper, where all pixels look at the same place
 *   numberAt(table, index)  the same as a float, at an int
 *   rowOf(y)       the row of a pixel's centre as an int; all lanes lie in one row
 *   firstColumnOf(x)   the column of the first lane; the others, 15 at most, lie next to it on its right
 *   anyPixel(mask) whether it holds for any lane: a bool, to skip work that would change none
 *   isNumber, isZero, hasSign, NOT_A_NUMBER, INFINITE, and the functions of full_math.slang whose names start
 *                  with "full": unlike those above, they are defined for every operand
 *   PR_INLINE      starts a function */
#pragma once

#ifdef __SLANG__
#define PR_STRUCT(Name) struct Name
#else
#include <prism/pr_base.h>
#define PR_STRUCT(Name)                                                                                      \
    typedef struct Name Name; /* NOLINT(bugprone-macro-parentheses): a type */                               \
    struct Name
#endif

#ifdef __SLANG__
struct PrRect {
    int x0, y0, x1, y1;
};
#endif

PR_STRUCT(PrColor) {
    float r, g, b, a;
};

PR_STRUCT(PrNoParams) {
    int unused;
};

#ifdef PR_PIXEL_CODE
PR_STRUCT(Rgba) {
    Real r, g, b, a;
};

/* What a per-pixel function is given. */
PR_STRUCT(Pixel) {
    Rgba first, second, third; /* the operation's inputs */
    Real x, y;                 /* the pixel's centre */
    Table table;
    int variant;
};

PR_INLINE Rgba rgba(Real r, Real g, Real b, Real a) {
    Rgba made = {r, g, b, a};
    return made;
}

/* Channels 0 to 3 are R, G, B and A. */
PR_INLINE Real channelOf(Rgba color, int channel) {
    return channel == 0 ? color.r : channel == 1 ? color.g : channel == 2 ? color.b : color.a;
}

/* A weight of zero gives zero, even of Inf and NaN. */
PR_INLINE Real weighted(Real x, float weight) {
    return select(real(weight) == 0.0f, real(0.0f), x * weight);
}

/* Unlike min and max, these leave a NaN as it is. */
PR_INLINE Real atLeast(Real x, float low) {
    return select(x < low, real(low), x);
}

PR_INLINE Real atMost(Real x, float high) {
    return select(x > high, real(high), x);
}

/* Between 0 and 1; NaN becomes 0. */
PR_INLINE Real unit(Real x) {
    return select(x > 0.0f, atMost(x, 1.0f), real(0.0f));
}

PR_INLINE Real lengthOf(Real x, Real y) {
    return sqrt(x * x + y * y);
}

/* From 0 to 1 as t goes from 0 to 1, and flat at both ends. */
PR_INLINE Real eased(Real t) {
    return t * t * (3.0f - 2.0f * t);
}
#endif
