/* DWA's lossy half. Each lane of a vector works on a block of its own, so nothing is ever transposed. */
#include "image/exr/pr_exr_cosine.h"

#include <math.h>
#include <pthread.h>

#include "base/pr_bytes.h"
#include "image/pr_samples.h"

typedef float Floats __attribute__((vector_size(16)));
typedef int32_t Ints __attribute__((vector_size(16)));

enum { LANES = 4, SIDE = 8, AREA = SIDE * SIDE, HALVES = 1 << 16 };

/* Where each coefficient comes in a block's tokens. */
static const uint8_t zigzag[AREA] = {0,  1,  5,  6,  14, 15, 27, 28, 2,  4,  7,  13, 16, 26, 29, 42,
                                     3,  8,  12, 17, 25, 30, 41, 43, 9,  11, 18, 24, 31, 40, 44, 53,
                                     10, 19, 23, 32, 39, 45, 52, 54, 20, 22, 33, 38, 46, 51, 55, 60,
                                     21, 34, 37, 47, 50, 56, 59, 61, 35, 36, 48, 49, 57, 58, 62, 63};

/* JPEG's example tables for luma and chroma (ITU-T T.81, annex K). A coefficient may be off by the level over
 * 100,000, times its entry here over the table's least. */
static const uint8_t weights[2][AREA] = {
    {16, 11,  10,  16, 24, 40, 51, 61, 12,  12,  14,  19,  26, 58, 60, 55,  14,  13,  16,  24, 40, 57,
     69, 56,  14,  17, 22, 29, 51, 87, 80,  62,  18,  22,  37, 56, 68, 109, 103, 77,  24,  35, 55, 64,
     81, 104, 113, 92, 49, 64, 78, 87, 103, 121, 120, 101, 72, 92, 95, 98,  112, 100, 103, 99},
    {17, 18, 24, 47, 99, 99, 99, 99, 18, 21, 26, 66, 99, 99, 99, 99, 24, 26, 56, 99, 99, 99,
     99, 99, 47, 66, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99,
     99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99}};
static const float least_weights[2] = {10, 17};

/* What each half is transformed as: itself, or its place on a curve that is a gamma of 2.2 up to 1 and a
 * logarithm beyond. Infinities and NaNs become 0, since they would spoil their whole block. */
static float tables[2][HALVES];

static void fillTables(void) {
    for (uint16_t half = 0; half < 0x7c00; half++) {
        float value = prHalfToFloat(half);
        double curved = value <= 1 ? pow(value, 1 / 2.2) : log((double)value) / 2.2 + 1;
        tables[false][half] = value;
        tables[true][half] = prHalfToFloat(prFloatToHalf((float)curved));
        for (size_t i = 0; i < 2; i++)
            tables[i][half | 0x8000] = -tables[i][half];
    }
}

/* A block that reaches past an edge is filled with the picture's mirror image. */
static size_t mirrored(size_t at, size_t size) {
    return at < size ? at : at < 2 * size ? 2 * size - 1 - at : size - 1;
}

static uint16_t halfAt(const uint8_t *row, PrExrType type, size_t x) {
    if (type == PR_EXR_HALF)
        return prLoad16(row + 2 * x, PR_LITTLE_ENDIAN);
    float value;
    memcpy(&value, row + 4 * x, sizeof value);
    return prFloatToHalf(PR_CLAMP(value, -65504.0f, 65504.0f)) * !isnan(value);
}

static void loadBlocks(const PrExrCosineInput *input, size_t channel, size_t left, size_t top,
                       Floats blocks[AREA]) {
    const float *table = tables[input->curved];
    for (size_t y = 0; y < SIDE; y++) {
        const uint8_t *row = input->rows[channel] + mirrored(top + y, input->height) * input->stride;
        uint16_t halves[LANES][SIDE];
        if (input->types[channel] == PR_EXR_HALF && left + (size_t)LANES * SIDE <= input->width)
            memcpy(halves, row + 2 * left, sizeof halves);
        else
            for (size_t x = 0; x < (size_t)LANES * SIDE; x++)
                halves[x / SIDE][x % SIDE] =
                    halfAt(row, input->types[channel], mirrored(left + x, input->width));
#pragma GCC unroll 8
        for (size_t x = 0; x < SIDE; x++)
            blocks[y * SIDE + x] =
                (Floats){table[halves[0][x]], table[halves[1][x]], table[halves[2][x]], table[halves[3][x]]};
    }
}

/* As in Rec. 709. */
static void toLumaAndChroma(Floats blocks[3][AREA]) {
    for (size_t i = 0; i < AREA; i++) {
        Floats red = blocks[0][i], blue = blocks[2][i];
        Floats luma = blocks[0][i] = 0.2126f * red + 0.7152f * blocks[1][i] + 0.0722f * blue;
        blocks[1][i] = (blue - luma) * (1 / 1.8556f);
        blocks[2][i] = (red - luma) * (1 / 1.5748f);
    }
}

/* The orthonormal cosine transform of eight values that lie `step` apart. `cN` is cos(N pi / 16) / 2. */
static inline void transform(Floats *v, size_t step) {
    const float c1 = 0.49039264f, c2 = 0.46193977f, c3 = 0.41573481f, c4 = 0.35355339f, c5 = 0.27778512f,
                c6 = 0.19134172f, c7 = 0.09754516f;
    Floats s0 = v[0] + v[7 * step], s1 = v[step] + v[6 * step], s2 = v[2 * step] + v[5 * step],
           s3 = v[3 * step] + v[4 * step];
    Floats d0 = v[0] - v[7 * step], d1 = v[step] - v[6 * step], d2 = v[2 * step] - v[5 * step],
           d3 = v[3 * step] - v[4 * step];
    v[0] = c4 * ((s0 + s3) + (s1 + s2));
    v[4 * step] = c4 * ((s0 + s3) - (s1 + s2));
    v[2 * step] = c2 * (s0 - s3) + c6 * (s1 - s2);
    v[6 * step] = c6 * (s0 - s3) - c2 * (s1 - s2);
    v[step] = c1 * d0 + c3 * d1 + c5 * d2 + c7 * d3;
    v[3 * step] = c3 * d0 - c7 * d1 - c1 * d2 - c5 * d3;
    v[5 * step] = c5 * d0 - c1 * d1 + c7 * d2 + c3 * d3;
    v[7 * step] = c7 * d0 - c5 * d1 + c3 * d2 - c1 * d3;
}

static inline Ints pick(Ints condition, Ints yes, Ints no) {
    return (yes & condition) | (no & ~condition);
}

/* Of the halves within `tolerance` of a coefficient, gives the one that ends in the most zero bits. Few
 * halves are that round, so they come often and get short codes. The work is done on the bits of floats,
 * which have 13 more than a half. */
static inline Ints quantize(Floats coefficient, Floats tolerance) {
    enum { EXPONENT = 0x7f800000, LEAST_NORMAL = 113 << 23, GREATEST = 0x477fe000, DROPPED = 13 };
    Ints magnitude = ((Ints)coefficient + (1 << (DROPPED - 1))) & (INT32_MAX >> DROPPED << DROPPED);
    Ints low = (Ints)((Floats)magnitude - tolerance), high = (Ints)((Floats)magnitude + tolerance);

    /* Below the highest bit in which the two ends differ, everything can go. A conversion to float finds it.
     */
    Ints differing = ((low ^ high) & INT32_MAX) >> DROPPED | 1;
    Floats highest = (Floats)((Ints) __builtin_convertvector(differing, Floats) & EXPONENT);
    Ints rounded = high & -(__builtin_convertvector(highest, Ints) << DROPPED);
    rounded = pick(differing >= 1 << 10, high & EXPONENT, rounded); /* the greatest power of two */
    rounded = pick(rounded > GREATEST, (Ints){0} + GREATEST, rounded);

    Ints subnormal = (Ints)((Floats)rounded + 0.5f) & 0x7ff;
    Ints half = pick(rounded < LEAST_NORMAL, subnormal, (rounded >> DROPPED) - (112 << 10)) & (low > 0);
    return half | ((Ints)coefficient >> 16 & 0x8000 & (half != 0));
}

/* The halves of four blocks in the order of their tokens, and a bit for each that is not 0. */
typedef struct Quantized {
    Ints halves[AREA], present[AREA / 16];
} Quantized;

static void quantizeBlocks(Floats blocks[AREA], const Floats tolerances[AREA], Quantized *quantized) {
    for (size_t i = 0; i < SIDE; i++)
        transform(blocks + i * SIDE, 1);
    for (size_t i = 0; i < SIDE; i++)
        transform(blocks + i, SIDE);
    for (size_t i = 0; i < AREA; i++)
        quantized->halves[zigzag[i]] = quantize(blocks[i], tolerances[i]);
    for (size_t word = 0; word < AREA / 16; word++) {
        Ints present = {0};
#pragma GCC unroll 16
        for (size_t i = 16; i-- > 0;)
            present = present + present - (quantized->halves[16 * word + i] > 0);
        quantized->present[word] = present;
    }
}

/* A lone zero is written as itself. */
static uint16_t *putTokens(const Quantized *quantized, size_t lane, uint16_t *ac) {
    uint64_t present = 0;
    for (size_t word = 0; word < AREA / 16; word++)
        present |= (uint64_t)quantized->present[word][lane] << 16 * word;
    size_t next = 1;
    for (present &= ~UINT64_C(1); present; present &= present - 1) {
        size_t at = (size_t)__builtin_ctzll(present), zeros = at - next;
        *ac = (uint16_t)((PR_DWA_ZEROS | zeros) * (zeros > 1));
        ac += zeros > 0;
        *ac++ = (uint16_t)quantized->halves[at][lane];
        next = at + 1;
    }
    *ac = next + 1 < AREA ? PR_DWA_ZEROS : 0;
    return ac + (next < AREA);
}

uint16_t *prExrCosineEncode(const PrExrCosineInput *input, uint16_t *dc, uint16_t *ac) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fillTables);
    Floats tolerances[2][AREA], blocks[3][AREA];
    Quantized quantized[3];
    for (size_t kind = 0; kind < 2; kind++)
        for (size_t i = 0; i < AREA; i++)
            tolerances[kind][i] = (Floats){0} + input->level / 1e5f * weights[kind][i] / least_weights[kind];

    size_t block_count = prCeilDiv(input->width, SIDE) * prCeilDiv(input->height, SIDE);
    for (size_t top = 0; top < input->height; top += SIDE)
        for (size_t left = 0; left < input->width; left += (size_t)LANES * SIDE) {
            for (size_t c = 0; c < input->count; c++)
                loadBlocks(input, c, left, top, blocks[c]);
            if (input->count == 3)
                toLumaAndChroma(blocks);
            for (size_t c = 0; c < input->count; c++)
                quantizeBlocks(blocks[c], tolerances[c > 0], &quantized[c]);
            for (size_t lane = 0; lane < LANES && left + lane * SIDE < input->width; lane++, dc++)
                for (size_t c = 0; c < input->count; c++) {
                    dc[c * block_count] = (uint16_t)quantized[c].halves[0][lane];
                    ac = putTokens(&quantized[c], lane, ac);
                }
        }
    return ac;
}
