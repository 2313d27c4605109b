/* Chooses the height of the bands, counts the segments of each, and lays them out. */
#include "nodes/generate/pr_bands.h"

#include <math.h>

enum {
    USUAL_HEIGHT = 64,     /* at most; floats then place a segment to a few millionths of a row */
    MOST_COPIES = 1 << 16, /* of segments that lie in several bands; past it, bands grow higher still */
};

/* Sums of multiples of it are exact in floats. So the heights of a boundary's segments add up to exactly 1
 * inside the shape, and to exactly 0 outside. */
static const double Y_UNIT = 0x1p-20;

/* The bands are as low as they can be while the table stays a few times as long as the list of segments. */
static PrBands chooseBands(PrSegments segments, double reach, PrRect window) {
    double rows = prRectHeight(window);
    for (size_t i = 0; i < segments.count; i++)
        rows += segments.items[i].y1 - segments.items[i].y0 + 2 * reach;
    double height = fmax(fmin(rows / (4.0 * (double)segments.count + 1), USUAL_HEIGHT), rows / MOST_COPIES);
    int shift = (int)ceil(log2(fmax(height, 1)));
    return (PrBands){window.y0, shift, ((prRectHeight(window) - 1) >> shift) + 1};
}

typedef struct BandRange {
    int first, end;
} BandRange;

static BandRange bandsOf(PrSegment segment, double reach, PrBands bands) {
    return (BandRange){(int)fmax(floor(ldexp(segment.y0 - reach - bands.top, -bands.shift)), 0),
                       (int)fmin(ceil(ldexp(segment.y1 + reach - bands.top, -bands.shift)), bands.count)};
}

static void putSegment(PrSegment segment, bool cut, PrBands bands, int band, float *numbers) {
    double top = bands.top + ldexp(band, bands.shift);
    if (cut) {
        double y0 = fmax(segment.y0, top), y1 = fmin(segment.y1, top + ldexp(1, bands.shift));
        segment = (PrSegment){prSegmentX(segment, y0), y0, prSegmentX(segment, y1), y1, segment.weight};
    }
    numbers[0] = (float)segment.x0;
    numbers[1] = (float)(round((segment.y0 - top) / Y_UNIT) * Y_UNIT);
    numbers[2] = (float)segment.x1;
    numbers[3] = (float)(round((segment.y1 - top) / Y_UNIT) * Y_UNIT);
    numbers[4] = (float)segment.weight;
}

PrStatus prBandsFill(PrSegments segments, double reach, PrArena *arena, PrBands *bands, PrOp *op,
                     PrError *error) {
    *bands = chooseBands(segments, reach, op->window);
    size_t *next = prArenaNew(arena, size_t, (size_t)bands->count); /* counts at first, and then indices */
    if (!next)
        return prOutOfMemory(error);
    for (size_t i = 0; i < segments.count; i++)
        for (BandRange in = bandsOf(segments.items[i], reach, *bands); in.first < in.end; in.first++)
            next[in.first]++;
    size_t length = (size_t)bands->count + 1;
    for (int band = 0; band < bands->count; band++) {
        size_t count = next[band];
        op->loop_turns = PR_MAX(op->loop_turns, count);
        next[band] = length;
        length += count * PR_SEGMENT_NUMBERS;
    }
    if (op->loop_turns > PR_LOOP_TURN_LIMIT)
        return prFail(error, PR_ERROR_LIMIT,
                      "the outline crosses itself too often: %zu of its pieces lie side by side, and the "
                      "limit is %d",
                      op->loop_turns, PR_LOOP_TURN_LIMIT);
    float *table = prArenaNew(arena, float, length);
    if (!table)
        return prOutOfMemory(error);
    for (int band = 0; band <= bands->count; band++)
        table[band] = (float)(band < bands->count ? next[band] : length);
    for (size_t i = 0; i < segments.count; i++) {
        for (BandRange in = bandsOf(segments.items[i], reach, *bands); in.first < in.end; in.first++) {
            putSegment(segments.items[i], reach == 0, *bands, in.first, table + next[in.first]);
            next[in.first] += PR_SEGMENT_NUMBERS;
        }
    }
    op->table = (PrTable){table, length};
    return PR_OK;
}
