/* The luminance of a part of a frame, smoothed, at full size and at halves of it. */
#pragma once

#include <prism/pr_image.h>

#include "base/pr_error.h"
#include "base/pr_rect.h"

enum { PR_PYRAMID_LEVELS = 10 };

typedef float PrFour __attribute__((vector_size(4 * sizeof(float)), aligned(sizeof(float)), may_alias));

/* The pixel (x, y) of level n covers 2^n pixels of the frame each way, from (x 2^n, y 2^n) on. */
typedef struct PrLevel {
    float *values;
    PrRect rect;
} PrLevel;

/* Empty when zeroed. It keeps its memory from frame to frame. */
typedef struct PrPyramid {
    PrLevel raw, levels[PR_PYRAMID_LEVELS];
    float *row; /* scratch */
    PR_ARRAY(float) memory;
} PrPyramid;

/* Makes room for `rect`. Then put in every row of it, as floats, and build the levels. */
PrStatus prPyramidBegin(PrPyramid *pyramid, PrRect rect, PrError *error);
void prPyramidPutRows(PrPyramid *pyramid, const PrPixels *rows);
void prPyramidBuild(PrPyramid *pyramid, int level_count);
void prPyramidDestroy(PrPyramid *pyramid);

static inline float *prLevelAt(const PrLevel *level, int32_t x, int32_t y) {
    return level->values + (ptrdiff_t)(y - level->rect.y0) * prRectWidth(level->rect) + (x - level->rect.x0);
}

static inline PrFour prSplineWeights(float t) {
    const PrFour cubic = {-1, 3, -3, 1}, square = {3, -6, 3, 0}, linear = {-3, 0, 3, 0}, rest = {1, 4, 1, 0};
    return (((cubic * t + square) * t + linear) * t + rest) * (1.0f / 6);
}

/* The value at a place in the level's own pixels, or NAN too near its edge. A cubic B-spline blurs nearly the
 * same wherever between pixels it is placed, so that grain does not pull a match towards half pixels. */
static inline float prLevelSample(const PrLevel *level, double x, double y) {
    x -= level->rect.x0 + 1.5;
    y -= level->rect.y0 + 1.5;
    ptrdiff_t width = prRectWidth(level->rect);
    if (!(x >= 0 && y >= 0 && x < (double)width - 3 && y < prRectHeight(level->rect) - 3))
        return __builtin_nanf("");
    int32_t column = (int32_t)x, row = (int32_t)y;
    PrFour down = prSplineWeights((float)(y - row)), sum = {0};
    const float *corner = level->values + row * width + column;
    for (int i = 0; i < 4; i++)
        sum += *(const PrFour *)(corner + i * width) * down[i];
    sum *= prSplineWeights((float)(x - column));
    return sum[0] + sum[1] + sum[2] + sum[3];
}
