/* Powers of vectors, good to a few ulps, with C's results for zero, negatives, Inf and NaN. It is three
 * times as fast as SLEEF's, and most grades spend their time in it. Denormals must be flushed. */
#pragma once

#include "pr_vector.h"

/* A number to about 30 bits, as a sum. */
typedef struct Wide {
    Real high, low;
} Wide;

/* For a positive, finite x = m 2^e with m within a factor of sqrt(2) of 1: log m = 2 atanh s, where
 * s = (m - 1) / (m + 1). A power multiplies the error by up to 128, hence the extra bits. */
PR_INLINE Wide wideLog2(Real x) {
    const float scale = 2.88539004f, scale_rest = 3.85192598e-8f; /* 2 / ln 2 */
    Bits above = ((Bits)x - (Bits)spread(0.70710677f)) & 0xff800000;
    Real m = (Real)((Bits)x - above), e = realOfWhole((Whole)above >> 23);
    Real f = m - 1.0f, inverse = 1.0f / (m + 1.0f), s = f * inverse, z = s * s;
    Real s_rest = fused(-s, f, f - 2.0f * s) * inverse;
    Real series = scale_rest + z * (0.961798278f + z * (0.576753906f + z * 0.430960981f));
    Real high = fused(s, spread(scale), e), high_rest = fused(s, spread(scale), e - high);
    return (Wide){high, s * series + (s_rest * (scale + scale * z) + high_rest)};
}

/* 2^(y x), for finite x and y. */
PR_INLINE Real exp2OfProduct(Real y, Wide x) {
    Real product = y * (x.high + x.low);
    Whole n = nearestWhole(lesser(greater(product, spread(-160.0f)), spread(160.0f)));
    Real r = fused(y, x.high, -realOfWhole(n)) + y * x.low;
    r = lesser(greater(r, spread(-1.0f)), spread(1.0f));

    /* In pairs, which shortens the chain of dependent instructions. */
    Real top = 0.00961843984f + r * (0.00133991394f + r * 0.000153531727f);
    Real series = (0.240226479f + r * 0.0555033184f) + (r * r) * top;
    Real value = 1.0f + r * (0.693147203f + r * series);
#ifdef __AVX512DQ__
    return _mm512_scalef_ps(value, realOfWhole(n));
#else
    Whole half = n >> 1;
    return (Real)((Bits)value + ((Bits)half << 23)) * (Real)((Bits)(n - half + 127) << 23);
#endif
}

/* Corrects |x|^y where x is not positive or either is not finite. */
PR_INLINE Real powOfSpecial(Real x, Real y, Real ordinary) {
    Real size = magnitude(x), extreme = choose((size < 1.0f) ^ (y < 0.0f), spread(0.0f), spread(INFINITY));
    Real value = choose((size > 0.0f) & (size < INFINITY) & (magnitude(y) < INFINITY), ordinary, extreme);
    value = choose(size == 1.0f, size, value);
    Mask whole = roundDown(y) == y, odd = whole & (roundDown(y * 0.5f) != y * 0.5f);
    value = choose(odd, withSignOf(value, x), value);
    Mask undefined = ~(size <= INFINITY) | ~(y <= INFINITY) | ((x < 0.0f) & (size < INFINITY) & ~whole);
    return choose((y == 0.0f) | (x == 1.0f), spread(1.0f), choose(undefined, spread(NAN), value));
}

PR_INLINE Real vectorPow(Real x, Real y) {
    Real value = exp2OfProduct(y, wideLog2(magnitude(x)));
    Mask ordinary = (x > 0.0f) & (x < INFINITY) & (magnitude(y) < INFINITY);
    return __builtin_expect(anyLane(~ordinary), 0) ? powOfSpecial(x, y, value) : value;
}
