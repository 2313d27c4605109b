/* What shaders/shared.h asks of a prelude, in C over vectors. Its macros take over names of the C library,
 * so it follows every system header and comes before any header of the shaders. */
#pragma once

#ifdef PR_STRUCT
#error "Include the prelude before the headers of the shaders."
#endif

#include <stdlib.h>
#include <sys/select.h>

#include "pr_vector_pow.h"

#define PR_PIXEL_CODE

typedef struct Table {
    const float *values;
    uint32_t count;
} Table;

/* Lanes past the edge of a window are computed too, from anything, so the index is kept in range. */
PR_INLINE Real vectorTableAt(Table table, Real index) {
    Whole at = __builtin_convertvector(index, Whole);
    at &= (Bits)at < table.count;
    Real found;
#pragma GCC unroll 16
    for (int lane = 0; lane < PR_LANES; lane++)
        found[lane] = table.values[at[lane]];
    return found;
}

PR_INLINE float numberAt(Table table, int index) {
    return table.values[index];
}

PR_INLINE int rowOf(Real y) {
    return (int)floorf(y[0]);
}

_Static_assert(PR_LANES <= 16, "shared.h promises so");

PR_INLINE int firstColumnOf(Real x) {
    return (int)floorf(x[0]);
}

PR_INLINE Real sharedTableAt(Table table, float index) {
    return spread(table.values[(int32_t)index]);
}

PR_INLINE Real vectorMin(Real a, Real b) {
    return choose(b <= INFINITY, lesser(a, b), a);
}

PR_INLINE Real vectorMax(Real a, Real b) {
    return choose(b <= INFINITY, greater(a, b), a);
}

PR_INLINE Mask both(Mask m, Mask n) {
    return m & n;
}

PR_INLINE Mask either(Mask m, Mask n) {
    return m | n;
}

PR_INLINE bool anyPixel(Mask mask) {
    return anyLane(mask);
}

PR_INLINE Bits vectorBits(Real whole) {
    return (Bits)nearestWhole(choose(whole >= 0x1p31f, whole - 0x1p32f, whole));
}

PR_INLINE Real realOf(Bits value) {
    return __builtin_convertvector(value, Real);
}

/* For finite operands without signs, and a y that is not zero. A quotient that a float holds as a whole
 * number is right or one too large, and either way the fused remainder is exact. Larger ones are rare. */
PR_INLINE Real fullRemainder(Real x, Real y) {
    Real quotient = roundDown(x / y), rest = fused(-quotient, y, x);
    Mask large = (quotient >= 0x1p23f) | (y < 0x1p-100f); /* or what is left might be flushed */
    rest = choose(rest < 0.0f, rest + y, rest);
    for (int lane = 0; lane < PR_LANES && anyLane(large); lane++)
        rest[lane] = large[lane] ? fmodf(x[lane], y[lane]) : rest[lane];
    return rest;
}

PR_INLINE Real unchanged(Real x) {
    return x;
}

/* As in Slang, each takes a float where it takes a Real. */
#define real(x) _Generic((x), Real : unchanged, default : spread)(x)
#define select(mask, a, b) choose(mask, real(a), real(b))
#define min(a, b) vectorMin(real(a), real(b))
#define max(a, b) vectorMax(real(a), real(b))
#define abs(x) magnitude(real(x))
#define floor(x) roundDown(real(x))
#define sqrt(x) squareRoot(real(x))
#define pow(x, y) vectorPow(real(x), real(y))
#define exp(x) ((Real)PR_SLEEF(exp, u10)(real(x)))
#define log(x) ((Real)PR_SLEEF(log, u35)(real(x)))
#define exp2(x) ((Real)PR_SLEEF(exp2, u35)(real(x)))
#define log2(x) ((Real)PR_SLEEF(log2, u35)(real(x)))
#define sin(x) ((Real)PR_SLEEF(sin, u35)(real(x)))
#define cos(x) ((Real)PR_SLEEF(cos, u35)(real(x)))
#define atan2(y, x) ((Real)PR_SLEEF(atan2, u35)(real(y), real(x)))
#define isFinite(x) (abs(x) < INFINITY)
#define isNumber(x) (abs(x) <= INFINITY)
#define hasSign(x) ((Whole)real(x) < 0)
#define isZero(x) (real(x) == 0.0f)
#define fullSum(a, b) ((a) + (b))
#define fullDifference(a, b) ((a) - (b))
#define fullProduct(a, b) ((a) * (b))
#define fullQuotient(a, b) ((a) / (b))
#define fullSqrt(x) sqrt(x)
#define fullExp(x) exp(x)
#define fullLog2(x) log2(x)
#define fullPow(x, y) pow(x, y)
#define fullSine(x, cosine) ((cosine) ? cos(x) : sin(x))
#define fullAtan2(y, x) atan2(y, x)
#define NOT_A_NUMBER NAN
#define INFINITE INFINITY
#define bits(whole) vectorBits(real(whole))
#define tableAt(table, index) _Generic((index), Real : vectorTableAt, default : sharedTableAt)(table, index)
