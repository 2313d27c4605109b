/* Converting samples from one type to another. */
#include "image/pr_samples.h"

#include <math.h>
#include <string.h>

typedef union Bits {
    uint32_t word;
    float value;
} Bits;

float prHalfToFloat(uint16_t half) {
    uint32_t magnitude = half & 0x7fffu;
    Bits bits = {(magnitude << 13) + (magnitude >= 0x7c00 ? 224u << 23 : 112u << 23)};
    if (magnitude < 0x400)
        bits.value = (float)magnitude * 0x1p-24f;
    bits.word |= (uint32_t)(half & 0x8000u) << 16;
    return bits.value;
}

uint16_t prFloatToHalf(float value) {
    Bits bits = {.value = value};
    uint32_t sign = bits.word >> 16 & 0x8000u, magnitude = bits.word & 0x7fffffffu;
    if (magnitude >= 0x7f800000u)
        return sign | (magnitude > 0x7f800000u ? 0x7e00u : 0x7c00u);
    if (magnitude < 113u << 23) {
        /* Adding a half leaves a subnormal's ten bits, rounded, at the bottom of the float. */
        Bits sum = {.value = fabsf(value) + 0.5f};
        return sign | (sum.word & 0x7ffu);
    }
    uint32_t rounded = (magnitude - (112u << 23) + 0xfffu + (magnitude >> 13 & 1)) >> 13;
    return sign | PR_MIN(rounded, 0x7bffu);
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
