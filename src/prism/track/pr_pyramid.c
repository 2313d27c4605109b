/* Turns pixels into luminance, smooths that against grain, and halves it. */
#include "track/pr_pyramid.h"

#include <math.h>
#include <stdlib.h>

/* Brighter values, and NaN, count as black, so that sums stay finite. */
static const float BRIGHTEST = 1e12f;

enum { PIXEL_LIMIT = 1 << 27 };

PrStatus prPyramidBegin(PrPyramid *pyramid, PrRect rect, PrError *error) {
    if (prRectArea(rect) > PIXEL_LIMIT)
        return prFail(error, PR_ERROR_LIMIT, "an area of %dx%d is too large to track: the limit is %d pixels",
                      prRectWidth(rect), prRectHeight(rect), PIXEL_LIMIT);
    pyramid->raw.rect = rect;
    size_t count = prRectArea(rect) + (size_t)prRectWidth(rect) + 1;
    rect = prRectGrow(rect, -1, -1);
    for (int i = 0; i < PR_PYRAMID_LEVELS; i++) {
        pyramid->levels[i].rect = rect;
        count += prRectArea(rect);
        rect = prRect((rect.x0 + 1) >> 1, (rect.y0 + 1) >> 1, rect.x1 >> 1, rect.y1 >> 1);
    }
    if (!prArrayReserve(&pyramid->memory, count))
        return prOutOfMemory(error);
    pyramid->row = pyramid->memory.items;
    pyramid->raw.values = pyramid->row + prRectWidth(pyramid->raw.rect);
    for (int i = 0; i < PR_PYRAMID_LEVELS; i++) {
        const PrLevel *before = i ? &pyramid->levels[i - 1] : &pyramid->raw;
        pyramid->levels[i].values = before->values + prRectArea(before->rect);
    }
    return PR_OK;
}

/* The weights favour green less than the eye does, since a marker may differ from its screen in any channel.
 */
void prPyramidPutRows(PrPyramid *pyramid, const PrPixels *rows) {
    for (int32_t y = rows->rect.y0; y < rows->rect.y1; y++) {
        const float *from = (const float *)((const char *)rows->data + (y - rows->rect.y0) * rows->stride);
        float *to = prLevelAt(&pyramid->raw, rows->rect.x0, y);
        for (int32_t x = 0; x < prRectWidth(rows->rect); x++, from += 4) {
            float value = 0.3f * from[0] + 0.5f * from[1] + 0.2f * from[2];
            to[x] = fabsf(value) < BRIGHTEST ? value : 0;
        }
    }
}

/* The 1 2 1 filter, along the direction in which neighbours are `step` apart. */
static void smoothRow(const float *from, ptrdiff_t step, int32_t count, float *to) {
    int32_t x = 0;
    for (; x + 4 <= count; x += 4)
        *(PrFour *)(to + x) =
            (*(const PrFour *)(from + x - step) + *(const PrFour *)(from + x + step)) * 0.25f +
            *(const PrFour *)(from + x) * 0.5f;
    for (; x < count; x++)
        to[x] = (from[x - step] + from[x + step]) * 0.25f + from[x] * 0.5f;
}

/* The 1 3 3 1 filter both ways, with the edge held. */
static void halve(const PrLevel *from, const PrLevel *to, float *row) {
    PrRect rect = from->rect;
    int32_t width = prRectWidth(rect);
    for (int32_t y = to->rect.y0; y < to->rect.y1; y++) {
        const float *a = prLevelAt(from, rect.x0, PR_MAX(2 * y - 1, rect.y0));
        const float *b = prLevelAt(from, rect.x0, 2 * y), *c = b + width;
        const float *d = prLevelAt(from, rect.x0, PR_MIN(2 * y + 2, rect.y1 - 1));
        for (int32_t x = 0; x < width; x++)
            row[x] = a[x] + d[x] + 3 * (b[x] + c[x]);
        float *result = prLevelAt(to, to->rect.x0, y);
        for (int32_t x = 2 * to->rect.x0 - rect.x0; x < 2 * to->rect.x1 - rect.x0; x += 2)
            *result++ =
                (row[PR_MAX(x - 1, 0)] + row[PR_MIN(x + 2, width - 1)] + 3 * (row[x] + row[x + 1])) / 64;
    }
}

void prPyramidBuild(PrPyramid *pyramid, int level_count) {
    const PrLevel *raw = &pyramid->raw, *first = pyramid->levels;
    int32_t width = prRectWidth(raw->rect);
    for (int32_t y = first->rect.y0; y < first->rect.y1; y++) {
        smoothRow(prLevelAt(raw, raw->rect.x0, y), width, width, pyramid->row);
        smoothRow(pyramid->row + 1, 1, width - 2, prLevelAt(first, first->rect.x0, y));
    }
    for (int i = 1; i < level_count; i++)
        halve(&pyramid->levels[i - 1], &pyramid->levels[i], pyramid->row);
}

void prPyramidDestroy(PrPyramid *pyramid) {
    free(pyramid->memory.items);
}
