/* Addressing pixels in memory. */
#pragma once

#include <prism/pr_image.h>

#include "base/pr_rect.h"

static inline size_t prPixelSize(PrSampleType type) {
    return type == PR_SAMPLE_FLOAT ? 16 : type == PR_SAMPLE_UINT8 ? 4 : 8;
}

static inline uint64_t prPixelsBytes(PrSampleType type, PrRect rect) {
    return prRectArea(rect) * prPixelSize(type);
}

/* Rows with no gap between them. */
static inline PrPixels prPixelsPacked(void *data, PrSampleType type, PrRect rect) {
    PrPixels pixels = {data, type, rect, (size_t)prRectWidth(rect) * prPixelSize(type)};
    return pixels;
}

static inline void *prPixelAt(const PrPixels *pixels, int32_t x, int32_t y) {
    return (uint8_t *)pixels->data + (size_t)(y - pixels->rect.y0) * pixels->stride +
           (size_t)(x - pixels->rect.x0) * prPixelSize(pixels->type);
}
