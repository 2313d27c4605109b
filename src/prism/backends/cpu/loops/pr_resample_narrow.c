/* The resample head for a map with a filter that is never widened, as for lenses and retiming. Every pixel
 * then has the same few taps. So they are first copied side by side, and then weighed by whole vectors. */
#include "pr_footprint.h"

enum { WIDTH = 2048, RUN = 64, GROUPS = RUN / PR_LANES, MOST_TAPS = 4 };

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
    Real taps[MOST_TAPS][MOST_TAPS * RUN / PR_PIXELS]; /* by row, pixel and column, in the input's type */
    Real sums[WIDTH / PR_PIXELS];
} Scratch;

/* Gives the first tap. A lane that is not `live` gets no weights. */
PR_INLINE Whole weighAxis(int variant, int count, Real place, Mask live, Real *weights) {
    place = lesser(greater(place, real(-PR_COORDINATE_LIMIT)), real(PR_COORDINATE_LIMIT));
    Real first = floor(place - 0.5f) + (1 - 0.5f * (float)count), sum = {0};
    if (count == 2) { /* these weights add up to 1 as they are */
        Real share = place - 0.5f - first;
        share = (variant & PR_SAMPLING_BITS) == PR_SAMPLING_CUBIC ? eased(share) : share;
        weights[0] = select(live, 1.0f - share, 0.0f);
        weights[1] = select(live, share, 0.0f);
        return nearestWhole(first);
    }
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

PR_INLINE void copyPlainTaps(const PrPixels *input, Scratch *scratch, size_t count, size_t size) {
    const uint8_t *data = input->data;
    const size_t stride = input->stride;
    for (size_t group = 0; group < GROUPS; group++) {
        scratch->x[group] -= input->rect.x0;
        scratch->y[group] -= input->rect.y0;
    }
    const uint32_t *x = (const uint32_t *)scratch->x, *y = (const uint32_t *)scratch->y;
    for (size_t first = 0; first < RUN; first += PR_LANES) {
        PR_UNROLL
        for (size_t lane = 0; lane < PR_LANES; lane++) {
            const uint8_t *from = data + y[first + lane] * stride + x[first + lane] * size;
            size_t to = (first + PR_PIXEL_OF_LANE(lane, 0)) * count * size;
            PR_UNROLL
            for (size_t row = 0; row < count; row++)
                memcpy((uint8_t *)scratch->taps[row] + to, from + row * stride, count * size);
        }
    }
}

static void copyAnyTaps(const Narrow *narrow, Scratch *scratch, int count, size_t size) {
    for (size_t i = 0; i < RUN; i++) {
        size_t group = i / PR_LANES, lane = i % PR_LANES, bytes = (size_t)count * size;
        for (int row = 0; row < count; row++) {
            uint8_t *to = (uint8_t *)scratch->taps[row] + (i - lane + PR_PIXEL_OF_LANE(lane, 0)) * bytes;
            const void *from = prCpuRow(&narrow->input, narrow->edge_clamp, scratch->x[group][lane],
                                        scratch->y[group][lane] + row, count, to);
            if (from != to)
                memcpy(to, from, bytes);
        }
    }
}

/* One row of taps for a vector of pixels, as a vector for each column. */
PR_INLINE void loadTaps(PrSampleType type, const void *row, size_t vector, size_t count, Real *columns) {
    PR_UNROLL
    for (size_t i = 0; i < count; i++)
        columns[i] = loadVector(type, row, vector * count + i);
    PR_UNROLL
    for (size_t round = 1; round < count; round *= 2) {
        Real next[MOST_TAPS];
        PR_UNROLL
        for (size_t i = 0; i < count / 2; i++) {
            next[i] = PR_SHUFFLE(columns[2 * i], columns[2 * i + 1], PR_EVERY_OTHER_PIXEL, 0);
            next[i + count / 2] = PR_SHUFFLE(columns[2 * i], columns[2 * i + 1], PR_EVERY_OTHER_PIXEL, 1);
        }
        PR_UNROLL
        for (size_t i = 0; i < count; i++)
            columns[i] = next[i];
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
        Real down = weightsOfVector(scratch->along_v[group][row], vector), values[MOST_TAPS];
        loadTaps(type, scratch->taps[row], 4 * group + vector, (size_t)count, values);
        PR_UNROLL
        for (int column = 0; column < count; column++) {
            Real weight = weightsOfVector(scratch->along_u[group][column], vector) * down;
            Real value = values[column];
            sum += select(weight != 0.0f, value, 0.0f) * weight;
            Real counted = select(weight > 0.0f, value, NAN);
            range = widenRange(range, (Range){counted, counted});
        }
    }
    return clamps ? select(range.low <= range.high, clampToRange(sum, range), sum) : sum;
}

PR_INLINE void makeRun(const Narrow *narrow, Scratch *scratch, int count, PrSampleType type, int32_t x,
                       int32_t y, Real *sums) {
    bool plain = weighRun(narrow, scratch, count, x, y);
    prPrefetch(&narrow->input, scratch->x[0][0], scratch->y[GROUPS / 2][0] + count + 1, RUN + RUN / 8);
    if (plain)
        copyPlainTaps(&narrow->input, scratch, (size_t)count, prPixelSize(type));
    else
        copyAnyTaps(narrow, scratch, count, prPixelSize(type));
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
            makeRun(narrow, scratch, count, type, tile->rect.x0 + x, y, scratch->sums + x / PR_PIXELS);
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
