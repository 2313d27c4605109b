/* BC6H and BC7: a block is cut into subsets by a fixed pattern, and each subset has its own endpoints. */
#include "image/ktx/pr_blocks.h"

#include <stdlib.h>

#include "base/pr_bytes.h"
#include "base/pr_util.h"
#include "image/pr_samples.h"

/* Which subset each texel is in: one bit a texel for two subsets, two bits for three. */
static const uint16_t two_subsets[64] = {
    0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80, 0xC800, 0xFFEC, 0xFE80, 0xE800, 0xFFE8,
    0xFF00, 0xFFF0, 0xF000, 0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310, 0x3100, 0x8CCE, 0x088C, 0x3110,
    0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C, 0xAAAA, 0xF0F0, 0x5A5A, 0x33CC, 0x3C3C, 0x55AA, 0x9696,
    0xA55A, 0x73CE, 0x13C8, 0x324C, 0x3BDC, 0x6996, 0xC33C, 0x9966, 0x0660, 0x0272, 0x04E4, 0x4E40, 0x2720,
    0xC936, 0x936C, 0x39C6, 0x639C, 0x9336, 0x9CC6, 0x817E, 0xE718, 0xCCF0, 0x0FCC, 0x7744, 0xEE22};
static const uint32_t three_subsets[64] = {
    0xAA685050, 0x6A5A5040, 0x5A5A4200, 0x5450A0A8, 0xA5A50000, 0xA0A05050, 0x5555A0A0, 0x5A5A5050,
    0xAA550000, 0xAA555500, 0xAAAA5500, 0x90909090, 0x94949494, 0xA4A4A4A4, 0xA9A59450, 0x2A0A4250,
    0xA5945040, 0x0A425054, 0xA5A5A500, 0x55A0A0A0, 0xA8A85454, 0x6A6A4040, 0xA4A45000, 0x1A1A0500,
    0x0050A4A4, 0xAAA59090, 0x14696914, 0x69691400, 0xA08585A0, 0xAA821414, 0x50A4A450, 0x6A5A0200,
    0xA9A58000, 0x5090A0A8, 0xA8A09050, 0x24242424, 0x00AA5500, 0x24924924, 0x24499224, 0x50A50A50,
    0x500AA550, 0xAAAA4444, 0x66660000, 0xA5A0A5A0, 0x50A050A0, 0x69286928, 0x44AAAA44, 0x66666600,
    0xAA444444, 0x54A854A8, 0x95809580, 0x96969600, 0xA85454A8, 0x80959580, 0xAA141414, 0x96960000,
    0xAAAA1414, 0xA05050A0, 0xA0A5A5A0, 0x96000000, 0x40804080, 0xA9A8A9A8, 0xAAAAAA44, 0x2A4A5254};

/* The texel of each subset whose index is one bit shorter. That of the first subset is texel 0. */
static const uint8_t second_of_two[64] = {15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15,
                                          15, 2,  8,  2,  2,  8,  8,  15, 2,  8,  2,  2,  8,  8,  2,  2,
                                          15, 15, 6,  8,  2,  8,  15, 15, 2,  8,  2,  2,  2,  15, 15, 6,
                                          6,  2,  6,  8,  15, 15, 2,  2,  15, 15, 15, 15, 15, 2,  2,  15};
static const uint8_t second_of_three[64] = {3, 3,  15, 15, 8, 3,  15, 15, 8,  8,  6,  6,  6,  5,  3,  3,
                                            3, 3,  8,  15, 3, 3,  6,  10, 5,  8,  8,  6,  8,  5,  15, 15,
                                            8, 15, 3,  5,  6, 10, 8,  15, 15, 3,  15, 5,  15, 15, 15, 15,
                                            3, 15, 5,  5,  5, 8,  5,  10, 5,  10, 8,  13, 15, 12, 3,  3};
static const uint8_t third_of_three[64] = {15, 8, 8,  3,  15, 15, 3,  8,  15, 15, 15, 15, 15, 15, 15, 8,
                                           15, 8, 15, 3,  15, 8,  15, 8,  3,  15, 6,  10, 15, 15, 10, 8,
                                           15, 3, 15, 10, 10, 8,  9,  10, 6,  15, 8,  15, 3,  6,  6,  8,
                                           15, 3, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 3,  15, 15, 8};

typedef unsigned __int128 Bits;

static Bits loadBits(const uint8_t *block) {
    return ((Bits)prLoad64(block + 8, PR_LITTLE_ENDIAN) << 64) | prLoad64(block, PR_LITTLE_ENDIAN);
}

static int take(Bits *bits, int count) {
    int value = (int)((unsigned)*bits & ((1u << count) - 1));
    *bits >>= count;
    return value;
}

static size_t subsetOf(int subsets, int pattern, int texel) {
    if (subsets == 3)
        return (three_subsets[pattern] >> (2 * texel)) & 3;
    return subsets == 2 ? (two_subsets[pattern] >> texel) & 1 : 0;
}

/* Reads sixteen indices, as weights from 0 to 64. */
static void takeWeights(Bits *bits, int width, int subsets, int pattern, int weights[16]) {
    int last = (1 << width) - 1;
    for (int i = 0; i < 16; i++) {
        bool anchor = i == 0 || (subsets == 2 && i == second_of_two[pattern]) ||
                      (subsets == 3 && (i == second_of_three[pattern] || i == third_of_three[pattern]));
        weights[i] = (take(bits, width - anchor) * 64 + last / 2) / last;
    }
}

static int interpolate(int first, int second, int weight) {
    return (first * (64 - weight) + second * weight + 32) >> 6;
}

/* How many bits each field has. */
typedef struct Bc7Mode {
    uint8_t subsets, pattern, rotation, selector, color, alpha, own_low, shared_low, index, second_index;
} Bc7Mode;

static const Bc7Mode bc7_modes[8] = {
    {3, 4, 0, 0, 4, 0, 1, 0, 3, 0}, {2, 6, 0, 0, 6, 0, 0, 1, 3, 0}, {3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 1, 0, 2, 0}, {1, 0, 2, 1, 5, 6, 0, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 1, 0, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 0, 2, 0},
};

static void takeBc7Endpoints(Bits *bits, const Bc7Mode *mode, int ends[6][4]) {
    int count = 2 * mode->subsets, extra = mode->own_low | mode->shared_low, low = 0;
    for (int c = 0; c < 4; c++)
        for (int e = 0; e < count; e++)
            ends[e][c] = take(bits, c < 3 ? mode->color : mode->alpha);
    for (int e = 0; e < count; e++) {
        if (mode->own_low || e % 2 == 0)
            low = take(bits, extra);
        for (int c = 0; c < 4; c++) {
            int width = c < 3 ? mode->color : mode->alpha;
            ends[e][c] = width ? prWidenTo8((ends[e][c] << extra) | low, width + extra) : 255;
        }
    }
}

void prDecodeBc7(const uint8_t *block, PrBlockTexels texels) {
    if (block[0] == 0) { /* the reserved mode */
        for (int i = 0; i < 16; i++)
            texels[i][3] = 0;
        return;
    }
    int number = __builtin_ctz(block[0]), ends[6][4] = {0}, weights[2][16];
    const Bc7Mode *mode = &bc7_modes[number];
    Bits bits = loadBits(block) >> (number + 1);
    int pattern = take(&bits, mode->pattern);
    int alpha_goes_to = (take(&bits, mode->rotation) + 3) % 4;
    int for_color = take(&bits, mode->selector), for_alpha = mode->second_index ? !for_color : 0;
    takeBc7Endpoints(&bits, mode, ends);
    takeWeights(&bits, mode->index, mode->subsets, pattern, weights[0]);
    if (mode->second_index)
        takeWeights(&bits, mode->second_index, 1, 0, weights[1]);

    for (int i = 0; i < 16; i++) {
        size_t e = 2 * subsetOf(mode->subsets, pattern, i);
        for (int c = 0; c < 4; c++) {
            int to = c == 3 ? alpha_goes_to : c == alpha_goes_to ? 3 : c;
            int weight = weights[c == 3 ? for_alpha : for_color][i];
            texels[i][to] = interpolate(ends[e][c], ends[e + 1][c], weight) / 255.0f;
        }
    }
}

/* `layout` lists the endpoint bits in the order stored. Each run is a channel, an endpoint, and the numbers
 * of its first and last bit in hexadecimal. */
typedef struct Bc6Mode {
    uint8_t subsets, precision, delta[3]; /* a delta as wide as the precision is a plain endpoint */
    const char *layout;
} Bc6Mode;

/* clang-format off */
static const Bc6Mode bc6_modes[32] = {
    [0] = {2, 10, {5, 5, 5}, "g244 b244 b344 r009 g009 b009 r104 g344 g203 g104 b300 g303 b104 b311 b203 "
                             "r204 b322 r304 b333 "},
    [1] = {2, 7, {6, 6, 6}, "g255 g345 r006 b301 b244 g006 b255 b322 g244 b006 b333 b354 r105 g203 g105 "
                            "g303 b105 b203 r205 r305 "},
    [2] = {2, 11, {5, 4, 4}, "r009 g009 b009 r104 r0aa g203 g103 g0aa b300 g303 b103 b0aa b311 b203 r204 "
                             "b322 r304 b333 "},
    [6] = {2, 11, {4, 5, 4}, "r009 g009 b009 r103 r0aa g344 g203 g104 g0aa g303 b103 b0aa b311 b203 r203 "
                             "b300 b322 r303 g244 b333 "},
    [10] = {2, 11, {4, 4, 5}, "r009 g009 b009 r103 r0aa b244 g203 g103 g0aa b300 g303 b104 b0aa b203 r203 "
                              "b312 r303 b343 "},
    [14] = {2, 9, {5, 5, 5}, "r008 b244 g008 g244 b008 b344 r104 g344 g203 g104 b300 g303 b104 b311 b203 "
                             "r204 b322 r304 b333 "},
    [18] = {2, 8, {6, 5, 5}, "r007 g344 b244 g007 b322 g244 b007 b334 r105 g203 g104 b300 g303 b104 b311 "
                             "b203 r205 r305 "},
    [22] = {2, 8, {5, 6, 5}, "r007 b300 b244 g007 g254 b007 g355 b344 r104 g344 g203 g105 g303 b104 b311 "
                             "b203 r204 b322 r304 b333 "},
    [26] = {2, 8, {5, 5, 6}, "r007 b311 b244 g007 b255 g244 b007 b354 r104 g344 g203 g104 b300 g303 b105 "
                             "b203 r204 b322 r304 b333 "},
    [30] = {2, 6, {6, 6, 6}, "r005 g344 b301 b244 g005 g255 b255 b322 g244 b005 g355 b333 b354 r105 g203 "
                             "g105 g303 b105 b203 r205 r305 "},
    [3] = {1, 10, {10, 10, 10}, "r009 g009 b009 r109 g109 b109 "},
    [7] = {1, 11, {9, 9, 9}, "r009 g009 b009 r108 r0aa g108 g0aa b108 b0aa "},
    [11] = {1, 12, {8, 8, 8}, "r009 g009 b009 r107 r0ba g107 g0ba b107 b0ba "},
    [15] = {1, 16, {4, 4, 4}, "r009 g009 b009 r103 r0fa g103 g0fa b103 b0fa "},
};
/* clang-format on */

static int hexDigit(char digit) {
    return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

static int signExtend(int value, int width) {
    int sign = 1 << (width - 1);
    return (value ^ sign) - sign;
}

/* Stretches an endpoint to 16 bits, of which a signed one spends one on its sign. */
static int unquantize(int value, int precision, bool is_signed) {
    if (is_signed)
        value = signExtend(value, precision);
    if (precision == 16 || value == 0)
        return value;
    int width = precision - is_signed, range = 16 - is_signed, size = abs(value);
    size = size >= (1 << width) - 1 ? (1 << range) - 1 : ((size << range) + (1 << (range - 1))) >> width;
    return value < 0 ? -size : size;
}

static void takeBc6Endpoints(Bits *bits, const Bc6Mode *mode, bool is_signed, int ends[4][3]) {
    for (const char *run = mode->layout; *run; run += 5) {
        int *field = &ends[run[1] - '0'][run[0] == 'r' ? 0 : run[0] == 'g' ? 1 : 2];
        int first = hexDigit(run[2]), last = hexDigit(run[3]);
        if (first <= last)
            *field |= take(bits, last - first + 1) << first;
        else
            for (int bit = first; bit >= last; bit--)
                *field |= take(bits, 1) << bit;
    }
    for (int e = 2 * mode->subsets - 1; e >= 0; e--) /* backwards, as the others are relative to the first */
        for (int c = 0; c < 3; c++) {
            int value = ends[e][c];
            if (e > 0 && mode->delta[c] != mode->precision)
                value = (ends[0][c] + signExtend(value, mode->delta[c])) & ((1 << mode->precision) - 1);
            ends[e][c] = unquantize(value, mode->precision, is_signed);
        }
}

void prDecodeBc6(bool is_signed, const uint8_t *block, PrBlockTexels texels) {
    Bits bits = loadBits(block);
    const Bc6Mode *mode = &bc6_modes[take(&bits, block[0] & 2 ? 5 : 2)];
    if (!mode->layout) /* reserved modes are black */
        return;
    int ends[4][3] = {0}, weights[16];
    takeBc6Endpoints(&bits, mode, is_signed, ends);
    int pattern = take(&bits, mode->subsets == 2 ? 5 : 0);
    takeWeights(&bits, mode->subsets == 2 ? 3 : 4, mode->subsets, pattern, weights);

    for (int i = 0; i < 16; i++) {
        size_t e = 2 * subsetOf(mode->subsets, pattern, i);
        for (int c = 0; c < 3; c++) {
            int value = interpolate(ends[e][c], ends[e + 1][c], weights[i]);
            int size = (abs(value) * 31) >> (is_signed ? 5 : 6); /* which stays below infinity */
            texels[i][c] = prHalfToFloat((uint16_t)(size | (value < 0 ? 0x8000 : 0)));
        }
    }
}
