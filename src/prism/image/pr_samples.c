/* Converting samples from one type to another. */
#include "image/pr_samples.h"

#include <math.h>
#include <string.h>

typedef union Bits {
    uint32_t word;
    float value;
} Bits;

/* A half has 5 bits of exponent and 10 of mantissa, and a float 8 and 23. The magnitudes below have no sign.
 */
enum {
    EXTRA_BITS = 23 - 10,
    REBIAS = (127 - 15) << 23, /* the difference of the exponents' biases, in a float's exponent */
    HALF_SIGN = 0x8000,
    HALF_SMALLEST_NORMAL = 0x400,
    HALF_LARGEST = 0x7bff,
    HALF_INFINITY = 0x7c00,
    HALF_NAN = 0x7e00,
    FLOAT_INFINITY = 0x7f800000,
};

float prHalfToFloat(uint16_t half) {
    uint32_t magnitude = half & ~HALF_SIGN;
    /* An exponent of all ones must stay all ones, which happens to take twice the usual difference. */
    Bits bits = {(magnitude << EXTRA_BITS) + (magnitude >= HALF_INFINITY ? 2 * REBIAS : REBIAS)};
    if (magnitude < HALF_SMALLEST_NORMAL)
        bits.value = (float)magnitude * 0x1p-24f; /* the smallest half above zero */
    bits.word |= (uint32_t)(half & HALF_SIGN) << 16;
    return bits.value;
}

uint16_t prFloatToHalf(float value) {
    Bits bits = {.value = value};
    uint32_t sign = bits.word >> 16 & HALF_SIGN, magnitude = bits.word & INT32_MAX;
    if (magnitude >= FLOAT_INFINITY)
        return sign | (magnitude > FLOAT_INFINITY ? HALF_NAN : HALF_INFINITY);
    if (magnitude < REBIAS + (HALF_SMALLEST_NORMAL << EXTRA_BITS)) {
        /* Floats near 0.5 are as far apart as subnormal halves, so the sum's lowest bits are the half,
         * rounded. */
        Bits sum = {.value = fabsf(value) + 0.5f};
        return sign | (sum.word & (2 * HALF_SMALLEST_NORMAL - 1));
    }
    /* Adds just under half of the last place, and one more if that place is odd, so that ties go to even. */
    uint32_t rounding = (1u << (EXTRA_BITS - 1)) - 1 + (magnitude >> EXTRA_BITS & 1);
    return sign | PR_MIN((magnitude - REBIAS + rounding) >> EXTRA_BITS, (uint32_t)HALF_LARGEST);
}

static float loadSample(const uint8_t *from, PrSampleType type) {
    uint16_t code;
    float value;
    switch (type) {
    case PR_SAMPLE_FLOAT: memcpy(&value, from, sizeof value); return value;
    case PR_SAMPLE_UINT8: return (float)*from / 255.0f;
    default: memcpy(&code, from, sizeof code);
    }
    return type == PR_SAMPLE_HALF ? prHalfToFloat(code) : (float)code / 65535.0f;
}

static uint16_t quantize(float value, double largest) {
    /* NOLINTNEXTLINE(bugprone-incorrect-roundings): it is positive, and exact in double */
    return value > 0 ? (uint16_t)(PR_MIN(value, 1.0f) * largest + 0.5) : 0;
}

static void storeSample(uint8_t *to, PrSampleType type, float value) {
    if (type == PR_SAMPLE_FLOAT) {
        memcpy(to, &value, sizeof value);
    } else if (type == PR_SAMPLE_UINT8) {
        *to = (uint8_t)quantize(value, 255);
    } else {
        uint16_t code = type == PR_SAMPLE_HALF ? prFloatToHalf(value) : quantize(value, 65535);
        memcpy(to, &code, sizeof code);
    }
}

void prSamplesConvert(void *to, PrSampleType to_type, const void *from, PrSampleType from_type,
                      size_t count) {
    size_t to_size = prSampleSize(to_type), from_size = prSampleSize(from_type);
    if (to_type == from_type) {
        memcpy(to, from, count * to_size);
        return;
    }
    for (size_t i = 0; i < count; i++)
        storeSample((uint8_t *)to + i * to_size, to_type,
                    loadSample((const uint8_t *)from + i * from_size, from_type));
}

void prPixelsCopy(const PrPixels *to, const PrPixels *from) {
    PrRect both = prRectIntersect(to->rect, from->rect);
    for (int32_t y = both.y0; y < both.y1; y++)
        prSamplesConvert(prPixelAt(to, both.x0, y), to->type, prPixelAt(from, both.x0, y), from->type,
                         (size_t)prRectWidth(both) * 4);
}
