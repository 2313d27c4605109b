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

PR_INLINE Bits vectorBits(Real whole) {
    return (Bits)nearestWhole(choose(whole >= 0x1p31f, whole - 0x1p32f, whole));
}

PR_INLINE Real realOf(Bits value) {
    return __builtin_convertvector(value, Real);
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
#define bits(whole) vectorBits(real(whole))
#define tableAt(table, index) _Generic((index), Real : vectorTableAt, default : sharedTableAt)(table, index)
