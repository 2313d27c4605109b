/* The resample head for a map with a filter that is never widened, as for lenses and retiming. Every pixel
 * then has the same few taps. So they are copied into a row for each tap, and those rows are weighed whole
 * vectors at a time. */
#include "pr_footprint.h"

enum { WIDTH = 512, RUN = 64, GROUPS = RUN / PR_LANES, MOST_TAPS = 4 };

typedef struct Narrow {
    const PrOp *op;
    PrPixels input, map;
    PrRect edge_clamp;
    PrRect plain; /* where a tap needs neither clamping nor clipping */
} Narrow;

/* All but `sums` are for one run of pixels. Lanes are in the order of laneCenters. */
typedef struct Scratch {
    Rgba map[GROUPS];
    Whole x[GROUPS], y[GROUPS]; /* of the first tap */
    Real along_u[GROUPS][MOST_TAPS], along_v[GROUPS][MOST_TAPS];
    Real taps[MOST_TAPS * MOST_TAPS][RUN / PR_PIXELS]; /* in the input's own sample type */
    Real sums[WIDTH / PR_PIXELS];
} Scratch;

/* Gives the first tap. A lane that is not `live` gets no weights. */
PR_INLINE Whole weighAxis(int variant, int count, Real place, Mask live, Real *weights) {
    place = lesser(greater(place, real(-PR_COORDINATE_LIMIT)), real(PR_COORDINATE_LIMIT));
    Real first = floor(place - 0.5f) + (1 - 0.5f * (float)count), sum = {0};
    PR_UNROLL
    for (int i = 0; i < count; i++)
        sum += weights[i] = tapWeight(variant, first + ((float)i + 0.5f) - place);
    Real scale = select(live, 1.0f / sum, 0.0f);
    PR_UNROLL
    for (int i = 0; i < count; i++)
        weights[i] *= scale;
    return nearestWhole(first);
}

/* Gives whether all the taps are plain. */
PR_INLINE bool weighRun(const Narrow *narrow, Scratch *scratch, int count, int32_t x, int32_t y) {
    const void *row = prCpuRow(&narrow->map, PR_EVERYWHERE, x, y, RUN, scratch->map);
    const float *m = narrow->op->table.values;
    PrRect plain = narrow->plain;
    Mask outside = {0};
    for (size_t i = 0; i < GROUPS; i++) {
        Rgba map = loadChannels(narrow->map.type, row, i);
        Real u = map.r * m[0] + map.g * m[1] + m[2], v = map.r * m[3] + map.g * m[4] + m[5];
        Mask live = isFinite(u) & isFinite(v);
        Whole left = scratch->x[i] = weighAxis(narrow->op->variant, count, u, live, scratch->along_u[i]);
        Whole top = scratch->y[i] = weighAxis(narrow->op->variant, count, v, live, scratch->along_v[i]);
        outside |=
            (left < plain.x0) | (left + count > plain.x1) | (top < plain.y0) | (top + count > plain.y1);
    }
    return !anyLane(outside);
}

PR_INLINE void copyTaps(const Narrow *narrow, Scratch *scratch, int count, size_t size, bool plain) {
    static const float zeros[4];
    const PrPixels input = narrow->input;
    const PrRect clamp = narrow->edge_clamp, rect = input.rect;
    for (size_t group = 0; group < GROUPS; group++) {
        for (size_t lane = 0; lane < PR_LANES; lane++) {
            size_t pixel = group * PR_LANES + PR_PIXEL_OF_LANE(lane, 0);
            int32_t left = scratch->x[group][lane], top = scratch->y[group][lane];
            PR_UNROLL
            for (int tap = 0; tap < count * count; tap++) {
                int32_t x = left + tap % count, y = top + tap / count;
                if (!plain) {
                    x = PR_CLAMP(x, clamp.x0, clamp.x1 - 1);
                    y = PR_CLAMP(y, clamp.y0, clamp.y1 - 1);
                }
                const void *from = zeros;
                if (plain || (x >= rect.x0 && x < rect.x1 && y >= rect.y0 && y < rect.y1))
                    from = (const uint8_t *)input.data + ((ptrdiff_t)y - rect.y0) * (ptrdiff_t)input.stride +
                           ((ptrdiff_t)x - rect.x0) * (ptrdiff_t)size;
                memcpy((uint8_t *)scratch->taps[tap] + pixel * size, from, size);
            }
        }
    }
}

#define LANE_OF_FOUR(lane, which) ((lane) / 4 * 4 + (which))

/* The weights of the pixels of one of a group's four vectors, each under its pixel's four lanes. */
PR_INLINE Real weightsOfVector(Real weights, size_t vector) {
    return vector == 0   ? PR_SHUFFLE(weights, weights, LANE_OF_FOUR, 0)
           : vector == 1 ? PR_SHUFFLE(weights, weights, LANE_OF_FOUR, 1)
           : vector == 2 ? PR_SHUFFLE(weights, weights, LANE_OF_FOUR, 2)
                         : PR_SHUFFLE(weights, weights, LANE_OF_FOUR, 3);
}

/* A tap without weight counts for nothing, even if it is not finite. */
PR_INLINE Real sumTaps(const Scratch *scratch, int count, PrSampleType type, bool clamps, size_t group,
                       size_t vector) {
    Real sum = {0};
    Range range = noRange();
    for (int row = 0; row < count; row++) {
        Real down = weightsOfVector(scratch->along_v[group][row], vector);
        PR_UNROLL
        for (int column = 0; column < count; column++) {
            Real weight = weightsOfVector(scratch->along_u[group][column], vector) * down;
            Real value = loadVector(type, scratch->taps[row * count + column], 4 * group + vector);
            sum += select(weight != 0.0f, value, 0.0f) * weight;
            Real counted = select(weight > 0.0f, value, NAN);
            range = widenRange(range, (Range){counted, counted});
        }
    }
    return clamps ? select(range.low <= range.high, clampToRange(sum, range), sum) : sum;
}

PR_INLINE void makeRun(const Narrow *narrow, Scratch *scratch, int count, PrSampleType type, int32_t x,
                       int32_t y, Real *sums) {
    if (weighRun(narrow, scratch, count, x, y))
        copyTaps(narrow, scratch, count, prPixelSize(type), true);
    else
        copyTaps(narrow, scratch, count, prPixelSize(type), false);
    bool clamps = count > 2 && (narrow->op->variant & PR_RESAMPLE_CLAMP);
    for (size_t group = 0; group < GROUPS; group++) {
        PR_UNROLL
        for (size_t vector = 0; vector < 4; vector++)
            *sums++ = sumTaps(scratch, count, type, clamps, group, vector);
    }
}

PR_INLINE void makeTile(const Narrow *narrow, const PrTile *tile, int count, PrSampleType type) {
    Scratch *scratch = tile->scratch;
    int32_t width = prRectWidth(tile->rect);
    for (int32_t y = tile->rect.y0; y < tile->rect.y1; y++) {
        for (int32_t x = 0; x < width; x += RUN) {
            prPrefetch(&narrow->map, tile->rect.x0 + x, y + 1, RUN);
            prPrefetchRow(tile->steps, tile->rect.x0 + x, y, RUN);
            makeRun(narrow, scratch, count, type, tile->rect.x0 + x, y, scratch->sums + x / PR_PIXELS);
            prPrefetch(&narrow->input, scratch->x[0][0], scratch->y[GROUPS / 2][0] + count + 2,
                       RUN + RUN / 4);
        }
        prFinishRow(tile, tile->rect.x0, y, width, scratch->sums);
    }
}

static int tapCount(const PrOp *op) {
    return (int)(2 * PR_SAMPLING_RADIUS(op->variant & PR_SAMPLING_BITS));
}

static void run(const void *state, const PrTile *tile) {
    const Narrow *narrow = state;
    bool half = narrow->input.type == PR_SAMPLE_HALF;
    if (tapCount(narrow->op) == 2)
        half ? makeTile(narrow, tile, 2, PR_SAMPLE_HALF) : makeTile(narrow, tile, 2, PR_SAMPLE_FLOAT);
    else
        half ? makeTile(narrow, tile, 4, PR_SAMPLE_HALF) : makeTile(narrow, tile, 4, PR_SAMPLE_FLOAT);
}

bool prIsNarrowResample(const PrCpuPass *work) {
    const PrOp *op = work->pass->head;
    const PrResampleParams *params = op->params;
    const float *m = op->table.values;
    PrSampleType type = prHeadInput(work, work->pass, 0).type;
    return (op->variant & PR_RESAMPLE_MAPPED) && params->widening_limit == 1 && params->sample_count == 1 &&
           m[6] == 0 && m[7] == 0 && m[8] == 1 && (tapCount(op) == 2 || tapCount(op) == 4) &&
           (type == PR_SAMPLE_HALF || type == PR_SAMPLE_FLOAT);
}

PrStatus prSetUpNarrowResample(const PrCpuPass *work, PrRect rect, PrHead *head, PrError *error) {
    (void)rect;
    Narrow *narrow = prArenaNew(work->arena, Narrow, 1);
    if (!narrow)
        return prOutOfMemory(error);
    const PrOp *op = work->pass->head;
    PrPixels input = prHeadInput(work, work->pass, 0);
    PrRect edge_clamp = ((const PrResampleParams *)op->params)->edge_clamp;
    *narrow = (Narrow){op, input, prHeadInput(work, work->pass, 1), edge_clamp,
                       prRectIntersect(edge_clamp, input.rect)};
    *head = (PrHead){run, narrow, sizeof(Scratch), WIDTH};
    return PR_OK;
}
