/* Clouds and grain. All randomness comes from integer hashes, which every back end computes alike. */
#pragma once

#include "pattern.h"

/* The variant of clouds. */
#define PR_NOISE_FBM 0
#define PR_NOISE_TURBULENCE 1

PR_STRUCT(PrNoiseParams) {
    PrColor from, to;
    float x, y, across, down; /* where the lattice starts, and its cells to a pixel */
    float z, lacunarity, gain;
    float weight; /* of the first octave */
    int octaves;
    float seed; /* whole */
};

PR_STRUCT(PrGrainParams) {
    PrColor amount, black;
    float across, down;
    float own, common; /* the weights of a channel's noise, and of the sum of all three */
    float seed;        /* whole */
};

#ifdef PR_PIXEL_CODE
/* Odd numbers that set the lattice's axes apart. */
#define PR_NOISE_X 0x8da6b343u
#define PR_NOISE_Y 0xd8163841u
#define PR_NOISE_Z 0xcb1ab31fu

/* The finalizer of MurmurHash3. */
PR_INLINE Bits scramble(Bits h) {
    h = (h ^ (h >> 16)) * 0x85ebca6bu;
    h = (h ^ (h >> 13)) * 0xc2b2ae35u;
    return h ^ (h >> 16);
}

/* The height at (x, y, z) of a random slope through the origin. */
PR_INLINE Real randomSlope(Bits key, Real x, Real y, Real z) {
    Bits h = scramble(key);
    return (realOf(h & 1023u) - 511.5f) * x + (realOf((h >> 10) & 1023u) - 511.5f) * y +
           (realOf(h >> 22) - 511.5f) * z;
}

/* From `from` to `to`, with no kink in the slope or the curvature at either end. */
PR_INLINE Real glide(Real from, Real to, Real t) {
    return from + (to - from) * (t * t * t * (t * (t * 6.0f - 15.0f) + 10.0f));
}

PR_INLINE Real noiseFace(Bits key, Real x, Real y, Real z) {
    Bits below = key + PR_NOISE_Y;
    return glide(
        glide(randomSlope(key, x, y, z), randomSlope(key + PR_NOISE_X, x - 1.0f, y, z), x),
        glide(randomSlope(below, x, y - 1.0f, z), randomSlope(below + PR_NOISE_X, x - 1.0f, y - 1.0f, z), x),
        y);
}

/* Perlin's gradient noise, nearly always between -1 and 1. */
PR_INLINE Real gradientNoise(Bits seed, Real x, Real y, Real z) {
    Real i = floor(x), j = floor(y), k = floor(z);
    Bits key = seed + bits(i) * PR_NOISE_X + bits(j) * PR_NOISE_Y + bits(k) * PR_NOISE_Z;
    Real near = noiseFace(key, x - i, y - j, z - k),
         far = noiseFace(key + PR_NOISE_Z, x - i, y - j, z - k - 1.0f);
    return glide(near, far, z - k) * (1.5f / 511.5f);
}

/* Each octave is moved a little, or all would be zero at the same places. */
PR_INLINE Rgba clouds(Pixel pixel, PrNoiseParams p) {
    Real x = (pixel.x - p.x) * p.across, y = (pixel.y - p.y) * p.down, z = real(p.z), sum = real(0.0f);
    Bits seed = bits(real(p.seed));
    float weight = p.weight;
    for (int octave = 0; octave < p.octaves; octave++) {
        seed = scramble(seed + 1u);
        Real value = gradientNoise(seed, x, y, z);
        sum = sum + weight * (pixel.variant == PR_NOISE_TURBULENCE ? 2.0f * abs(value) : 0.5f + 0.5f * value);
        x = x * p.lacunarity + 0.375f;
        y = y * p.lacunarity + 0.625f;
        z = z * p.lacunarity + 0.3125f;
        weight *= p.gain;
    }
    return between(p.from, p.to, unit(sum));
}

/* The sum of a hash's bytes, less their mean: close to a normal distribution, with a deviation of 147.8. */
PR_INLINE Real bell(Bits key) {
    Bits h = scramble(key), pairs = (h & 0x00ff00ffu) + ((h >> 8) & 0x00ff00ffu);
    return realOf((pairs & 0xffffu) + (pairs >> 16)) - 510.0f;
}

PR_INLINE Real grainField(Bits key, Real u, Real v) {
    Bits below = key + PR_NOISE_Y;
    return (bell(key) * (1.0f - u) + bell(key + PR_NOISE_X) * u) * (1.0f - v) +
           (bell(below) * (1.0f - u) + bell(below + PR_NOISE_X) * u) * v;
}

/* Values on a lattice are interpolated, and scaled so that the deviation is 1 between them too. */
PR_INLINE Rgba grain(Pixel pixel, PrGrainParams p) {
    Real x = (pixel.x - 0.5f) * p.across, y = (pixel.y - 0.5f) * p.down, i = floor(x), j = floor(y);
    Real u = x - i, v = y - j;
    Bits key = bits(i) * PR_NOISE_X + bits(j) * PR_NOISE_Y + scramble(bits(real(p.seed)));
    Real r = grainField(key, u, v), g = grainField(key + PR_NOISE_Z, u, v),
         b = grainField(key - PR_NOISE_Z, u, v);
    Real scale = (1.0f / 147.8f) / sqrt((1.0f - 2.0f * u * (1.0f - u)) * (1.0f - 2.0f * v * (1.0f - v)));
    Real all_three = (r + g + b) * p.common;
    r = (r * p.own + all_three) * scale;
    g = (g * p.own + all_three) * scale;
    b = (b * p.own + all_three) * scale;
    Rgba c = pixel.first;
    return rgba(c.r * (1.0f + r * p.amount.r) + r * p.black.r * c.a,
                c.g * (1.0f + g * p.amount.g) + g * p.black.g * c.a,
                c.b * (1.0f + b * p.amount.b) + b * p.black.b * c.a, c.a);
}
#endif
