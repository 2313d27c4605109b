/* Converting samples from one type to another. */
#pragma once

#include "image/pr_pixels.h"

PR_BEGIN_DECLS

static inline size_t prSampleSize(PrSampleType type) {
    return prPixelSize(type) / 4;
}

float prHalfToFloat(uint16_t half);

/* To the nearest, ties to even. A finite value past half's range becomes the largest half. */
uint16_t prFloatToHalf(float value);

/* Integers are rounded and clamped, and NaN becomes 0. The two may not overlap, and need no alignment. */
void prSamplesConvert(void *to, PrSampleType to_type, const void *from, PrSampleType from_type, size_t count);

/* Copies, and converts, the pixels that lie in both rectangles. It writes `to` in order and never reads it.
 */
void prPixelsCopy(const PrPixels *to, const PrPixels *from);

PR_END_DECLS
