/* Powers of vectors, good to a few ulps, with C's results for zero, negatives, Inf and NaN. Most grades spend
 * their time here, so the usual operands take a short way and only the rest go to SLEEF. Denormals must be
 * flushed. */
#pragma once

#include <sleef.h>

#include "pr_vector.h"

/* SLEEF's deterministic variants: in the others, a lane's last bit depends on its neighbours. */
#define PR_SLEEF(name, ulps)                                                                                 \
    PR_BY_LEVEL(Sleef_finz_##name##f16_##ulps##avx512f, Sleef_finz_##name##f8_##ulps##avx2,                  \
                Sleef_cinz_##name##f4_##ulps##sse2, Sleef_finz_##name##f4_##ulps##advsimd)

/* table[index % 16] */
PR_INLINE Real oneOfSixteen(const float table[16], Bits index) {
#if PR_LANES == 16
    return _mm512_permutexvar_ps((__m512i)index, _mm512_loadu_ps(table));
#elif PR_LANES == 8
    return _mm256_blendv_ps(_mm256_permutevar8x32_ps(_mm256_loadu_ps(table), (__m256i)index),
                            _mm256_permutevar8x32_ps(_mm256_loadu_ps(table + 8), (__m256i)index),
                            (Real)(index << 28));
#else
    index &= 15;
    return (Real){table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
#endif
}

/* x 2^floor(power), for an x near 1. */
PR_INLINE Real scaleByTwoTo(Real x, Real power) {
#if PR_LANES == 16
    return _mm512_scalef_ps(x, power);
#else
    Whole n = nearestWhole(roundDown(lesser(greater(power, spread(-160.0f)), spread(160.0f)))), half = n >> 1;
    return (Real)((Bits)x + ((Bits)half << 23)) * (Real)((Bits)(n - half + 127) << 23);
#endif
}

/* For a positive, finite x and a small y. With x = 2^e c (1 + r), where c is the nearest of sixteen numbers
 * around 1, log2 x = e + log2 c + log2(1 + r). Each c was picked to make its logarithm a multiple of 2^-16 to
 * within 2^-29, so the first two terms add up exactly. The polynomials are minimax fits up to 1/32.
 *
 * Each step waits for the one before it, so up to three powers take their steps in turn. */
PR_INLINE void usualPows(int count, const Real *x, const Real *y, Real *powers) {
    static const float inverses[] = {1.39042401f,  1.33299637f,  1.28034878f,  1.23028791f,
                                     1.18468773f,  1.14225066f,  1.10357249f,  1.06650853f,
                                     1.03289378f,  1.0f,         0.940807879f, 0.88945508f,
                                     0.842097938f, 0.799948215f, 0.762153924f, 0.727136672f};
    static const float logs[] = {-0.475524902f,  -0.414672852f, -0.356536865f, -0.298995972f,
                                 -0.244506836f,  -0.191879272f, -0.142181396f, -0.0928955078f,
                                 -0.0466918945f, 0.0f,          0.0880279541f, 0.169006348f,
                                 0.247940063f,   0.322021484f,  0.391845703f,  0.459701538f};
    static const float roots[] = {1.0f,        1.04427373f, 1.09050775f, 1.13878858f,
                                  1.18920708f, 1.24185777f, 1.29683959f, 1.35425556f,
                                  1.41421354f, 1.47682619f, 1.54221082f, 1.61049032f,
                                  1.68179286f, 1.75625217f, 1.8340081f,  1.91520655f};
    Real r[3], whole[3], rest[3], shifted[3], f[3];
#define EACH _Pragma("GCC unroll 3") for (int i = 0; i < count; i++)
    EACH {
        Bits above = (Bits)x[i] - (Bits)spread(0.703125f), which = above >> 19;
        r[i] = fused((Real)((Bits)x[i] - (above & 0xff800000)), oneOfSixteen(inverses, which), spread(-1.0f));
        whole[i] = realOfWhole((Whole)above >> 23) + oneOfSixteen(logs, which);
    }
    EACH rest[i] =
        (y[i] * r[i]) * (1.4426949f + r[i] * (-0.721347392f + r[i] * (0.481249928f + r[i] * -0.361062258f)));

    /* The power of two is y * whole + rest. Adding 1.5 * 2^19 leaves its sixteenths in the lowest bits. */
    EACH shifted[i] = (y[i] * whole[i] + rest[i]) + 0x1.8p19f;
    EACH f[i] = fused(y[i], whole[i], -(shifted[i] - 0x1.8p19f)) + rest[i];
    EACH {
        Real root = oneOfSixteen(roots, (Bits)shifted[i]);
        Real near_one = root + (root * f[i]) * (0.693147182f + f[i] * (0.240234345f + f[i] * 0.0555059612f));
        powers[i] = scaleByTwoTo(near_one, shifted[i] - 0x1.8p19f);
    }
#undef EACH
}

/* The lanes that usualPows cannot do. As integers, the positive normal floats are one range. */
PR_INLINE Mask unusualLanes(Real x, Real y) {
    return ((Bits)x - 0x00800000 >= 0x7f000000) | ((Whole)magnitude(y) > (Whole)spread(8.0f));
}

/* Black and negative pixels are common, and need no arithmetic either. */
static __attribute__((noinline, unused)) Real unusualPow(Real x, Real y, Real value) {
    Mask zero = ((Bits)x == 0) & (y > 0.0f), undefined = (x < 0.0f) & (x > -INFINITY) & (roundDown(y) != y);
    Mask left = unusualLanes(x, y) & ~zero & ~undefined;
    value = choose(zero, x, choose(undefined, spread(NAN), value));
    return anyLane(left) ? choose(left, PR_SLEEF(pow, u10)(x, y), value) : value;
}

PR_INLINE Real vectorPow(Real x, Real y) {
    Real value;
    usualPows(1, &x, &y, &value);
    return __builtin_expect(anyLane(unusualLanes(x, y)), 0) ? unusualPow(x, y, value) : value;
}

typedef struct ThreeReals {
    Real x, y, z;
} ThreeReals;

PR_INLINE ThreeReals threePows(Real a, Real b, Real c, Real a_power, Real b_power, Real c_power) {
    Real powers[3];
    usualPows(3, (Real[]){a, b, c}, (Real[]){a_power, b_power, c_power}, powers);
    if (__builtin_expect(
            anyLane(unusualLanes(a, a_power) | unusualLanes(b, b_power) | unusualLanes(c, c_power)), 0))
        return (ThreeReals){unusualPow(a, a_power, powers[0]), unusualPow(b, b_power, powers[1]),
                            unusualPow(c, c_power, powers[2])};
    return (ThreeReals){powers[0], powers[1], powers[2]};
}
