/* The resample head for any change of coordinates. Places and weights are worked out for a vector of output
 * pixels at once; then each pixel gathers its own taps, a vector of neighbours at a time. */
#include "pr_footprint.h"

enum { WIDTH = 128 }; /* of a tile: narrow, so that a turned image's rows stay in the cache */

typedef struct Resample {
    const PrOp *op;
    PrPixels input, map;
    PrRect edge_clamp;
    PrRect plain;     /* where a tap needs neither clamping nor clipping */
    size_t tap_limit; /* a multiple of 4 */
} Resample;

typedef struct Scratch {
    Rgba spare;
    Real sums[WIDTH / PR_PIXELS];
    Real weights[]; /* `tap_limit` along u, then as many along v */
} Scratch;

typedef struct Place {
    Real u, v, w;
} Place;

/* The footprints of a group of pixels, by lane. A count of zero means no taps. */
typedef struct Taps {
    Whole x, y, columns, rows;
    const Real *along_u; /* with the layout swapped, so that a pixel's weights lie in fours */
    const Real *along_v;
} Taps;

PR_INLINE Place project(const float *m, Real x, Real y) {
    Real w = x * m[6] + y * m[7] + m[8];
    return (Place){(x * m[0] + y * m[1] + m[2]) / w, (x * m[3] + y * m[4] + m[5]) / w, w};
}

static Place mappedPlace(const Resample *resample, Scratch *scratch, const float *matrix, int32_t x,
                         int32_t y) {
    const void *row = prCpuRow(&resample->map, PR_EVERYWHERE, x, y, PR_LANES, &scratch->spare);
    Rgba map = loadChannels(resample->map.type, row, 0);
    return project(matrix, map.r, map.g);
}

PR_INLINE Real smallerStep(Real before, Real here, Real after) {
    return min(abs(here - before), abs(after - here));
}

PR_INLINE Real length(Real x, Real y) {
    return sqrt(x * x + y * y);
}

/* Gives the lanes that have a place. */
PR_INLINE Mask findFootprints(const Resample *resample, Scratch *scratch, const float *m, int32_t x,
                              int32_t y, Footprint *u, Footprint *v) {
    Place at;
    Real slope_u, slope_v;
    if (resample->op->variant & PR_RESAMPLE_MAPPED) {
        at = mappedPlace(resample, scratch, m, x, y);
        Place left = mappedPlace(resample, scratch, m, x - 1, y),
              up = mappedPlace(resample, scratch, m, x, y - 1);
        Place right = mappedPlace(resample, scratch, m, x + 1, y),
              down = mappedPlace(resample, scratch, m, x, y + 1);
        slope_u = length(smallerStep(left.u, at.u, right.u), smallerStep(up.u, at.u, down.u));
        slope_v = length(smallerStep(left.v, at.v, right.v), smallerStep(up.v, at.v, down.v));
    } else {
        at = project(m, laneCenters(x), real((float)y + 0.5f));
        slope_u = length(m[0] - at.u * m[6], m[1] - at.u * m[7]) / at.w;
        slope_v = length(m[3] - at.v * m[6], m[4] - at.v * m[7]) / at.w;
    }
    *u = footprintAt(resample->op, false, at.u, slope_u);
    *v = footprintAt(resample->op, true, at.v, slope_v);
    return (at.w > 0.0f) & isFinite(at.u) & isFinite(at.v);
}

/* The lanes in which a tap, once clamped, lands on the input. */
PR_INLINE Mask touches(Footprint footprint, int32_t clamp_low, int32_t clamp_end, int32_t low, int32_t end) {
    Real first = lesser(greater(footprint.first, real(clamp_low)), real(clamp_end - 1));
    Real last =
        lesser(greater(footprint.first + footprint.count - 1.0f, real(clamp_low)), real(clamp_end - 1));
    return (last >= (float)low) & (first < (float)end);
}

PR_INLINE size_t mostTaps(Whole counts) {
    size_t most = 4;
    while (anyLane(counts > (int32_t)most))
        most += 4;
    return most;
}

#define WEIGHT_OF_LANE(lane, unused) ((lane) / 4)

/* The weights of PR_PIXELS taps along u, each under the four lanes of its pixel. */
PR_INLINE Real columnWeights(const Taps *taps, size_t pixel, size_t column) {
    const float *fours = (const float *)(taps->along_u + column / 4 * 4);
    Real weights = *(const LooseReal *)(fours + 4 * pixel + column % 4);
    return PR_SHUFFLE(weights, weights, WEIGHT_OF_LANE, 0);
}

/* One output pixel, as PR_PIXELS parts that are still to be added up; with `range`, likewise its limits. */
PR_INLINE Real gather(const Resample *resample, Scratch *scratch, const Taps *taps, PrSampleType type,
                      bool plain, size_t pixel, Range *range) {
    size_t lane = pixel % PR_PIXELS * 4 + pixel / PR_PIXELS;
    int32_t x = taps->x[lane], y = taps->y[lane], columns = taps->columns[lane], rows = taps->rows[lane];
    PrPixels input = resample->input;
    input.type = type;
    Real sum = {0};
    for (int32_t i = 0; i < columns; i += PR_PIXELS) {
        Real weights = columnWeights(taps, pixel, (size_t)i), merged = {0};
        for (int32_t j = 0; j < rows; j++) {
            float weight = taps->along_v[j][lane];
            if (weight == 0)
                continue;
            const void *row = plain ? prPixelAt(&input, x + i, y + j)
                                    : prCpuRow(&resample->input, resample->edge_clamp, x + i, y + j,
                                               PR_PIXELS, &scratch->spare);
            Real value = loadVector(type, row, 0);
            merged += value * weight;
            if (range) {
                Real counted = select(weights * weight > 0.0f, value, NAN);
                *range = widenRange(*range, (Range){counted, counted});
            }
        }
        sum += select(weights != 0.0f, merged, 0.0f) * weights;
    }
    return sum;
}

/* Adds a group of pixels to `sums`. */
PR_INLINE void gatherGroup(const Resample *resample, Scratch *scratch, const Taps *taps, PrSampleType type,
                           bool plain, bool clamps, Real sums[4]) {
    for (size_t vector = 0; vector < 4; vector++) {
        Real parts[PR_PIXELS], lows[PR_PIXELS], highs[PR_PIXELS];
        PR_UNROLL
        for (size_t i = 0; i < PR_PIXELS; i++) {
            Range range = noRange();
            parts[i] =
                gather(resample, scratch, taps, type, plain, vector * PR_PIXELS + i, clamps ? &range : NULL);
            lows[i] = range.low;
            highs[i] = range.high;
        }
        transposePixels(parts);
        transposePixels(lows);
        transposePixels(highs);
        Real sum = {0};
        Range range = noRange();
        PR_UNROLL
        for (size_t i = 0; i < PR_PIXELS; i++) {
            sum += parts[i];
            range = widenRange(range, (Range){lows[i], highs[i]});
        }
        sums[vector] += clamps ? select(range.low <= range.high, clampToRange(sum, range), sum) : sum;
    }
}

static void addSample(const Resample *resample, Scratch *scratch, const float *matrix, int32_t x, int32_t y,
                      Real sums[4]) {
    const PrOp *op = resample->op;
    PrRect edge_clamp = resample->edge_clamp, rect = resample->input.rect, plain = resample->plain;
    Footprint u, v;
    Mask live = findFootprints(resample, scratch, matrix, x, y, &u, &v);
    live &= touches(u, edge_clamp.x0, edge_clamp.x1, rect.x0, rect.x1) &
            touches(v, edge_clamp.y0, edge_clamp.y1, rect.y0, rect.y1);
    if (!anyLane(live))
        return;
    Real *along_u = scratch->weights, *along_v = along_u + resample->tap_limit;
    Taps taps = {nearestWhole(u.first),
                 nearestWhole(v.first),
                 nearestWhole(u.count) & live,
                 nearestWhole(v.count) & live,
                 along_u,
                 along_v};
    size_t columns = mostTaps(taps.columns);
    Real scale = 1.0f / (weighTaps(op, u, columns, along_u) * weighTaps(op, v, mostTaps(taps.rows), along_v));
    for (Real *w = along_u; w < along_u + columns; w += 4)
        storeChannels(PR_SAMPLE_FLOAT, w, 0, rgba(w[0] * scale, w[1] * scale, w[2] * scale, w[3] * scale));

    Mask outside = (taps.x < plain.x0) | (taps.x + taps.columns + (PR_PIXELS - 1) > plain.x1) |
                   (taps.y < plain.y0) | (taps.y + taps.rows > plain.y1);
    bool clamps = op->variant & PR_RESAMPLE_CLAMP, inside = !anyLane(live & outside);
    if (clamps || !inside) {
        gatherGroup(resample, scratch, &taps, resample->input.type, inside, clamps, sums);
        return;
    }
    PR_FOR_TYPE(resample->input.type, gatherGroup(resample, scratch, &taps, type, true, false, sums))
}

static void run(const void *state, const PrTile *tile) {
    const Resample *resample = state;
    Scratch *scratch = tile->scratch;
    int32_t width = prRectWidth(tile->rect);
    size_t samples = (size_t)((const PrResampleParams *)resample->op->params)->sample_count;
    for (int32_t y = tile->rect.y0; y < tile->rect.y1; y++) {
        memset(scratch->sums, 0, sizeof scratch->sums);
        for (size_t sample = 0; sample < samples; sample++)
            for (int32_t x = 0; x < width; x += PR_LANES)
                addSample(resample, scratch, resample->op->table.values + PR_RESAMPLE_MATRIX_SIZE * sample,
                          tile->rect.x0 + x, y, scratch->sums + x / PR_PIXELS);
        for (size_t i = 0; samples > 1 && i < PR_COUNT(scratch->sums); i++)
            scratch->sums[i] /= (float)samples;
        prFinishRow(tile, tile->rect.x0, y, width, scratch->sums);
    }
}

PrStatus prSetUpResample(const PrCpuPass *work, PrRect rect, PrHead *head, PrError *error) {
    const PrOp *op = work->pass->head;
    if ((op->variant & PR_RESAMPLE_ALIGNED) && op->table.values[8] > 0)
        return prSetUpAlignedResample(work, rect, head, error);
    if (prIsNarrowResample(work))
        return prSetUpNarrowResample(work, rect, head, error);
    Resample *resample = prArenaNew(work->arena, Resample, 1);
    if (!resample)
        return prOutOfMemory(error);
    PrPixels input = prHeadInput(work, work->pass, 0);
    PrRect edge_clamp = ((const PrResampleParams *)op->params)->edge_clamp;
    *resample = (Resample){op,
                           input,
                           prHeadInput(work, work->pass, 1),
                           edge_clamp,
                           prRectIntersect(edge_clamp, input.rect),
                           prRoundUp(tapLimit(op, INFINITY), 4)};
    *head = (PrHead){run, resample, sizeof(Scratch) + 2 * resample->tap_limit * sizeof(Real), WIDTH};
    return PR_OK;
}
