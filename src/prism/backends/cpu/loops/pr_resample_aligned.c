/* The resample head where the axes are independent. Rows are merged first; then a few merged rows are
 * resampled side by side, with the same pixel of each in one vector. */
#include "pr_footprint.h"

enum { WIDTH = 512 }; /* of a tile */

/* `at` is inside the input, or one pixel outside it for a tap that reads zero. */
typedef struct Tap {
    int32_t at;
    float weight; /* normalized, and never zero */
} Tap;

/* The taps of coordinate `first + i` are taps[starts[i]] up to taps[starts[i + 1]]. */
typedef struct Axis {
    int32_t first;
    size_t *starts;
    Tap *taps;
} Axis;

/* What is merged: the sum, and for a clamp the range of the rows of positive and of negative weight, since
 * two negative weights make a positive one. */
enum { SUM, LOW, HIGH, NEGATIVE_LOW, NEGATIVE_HIGH, PLANES };

typedef struct Resample {
    PrPixels input;
    Axis x, y;
    size_t planes;
} Resample;

/* The input columns of one tile, and room for them. Each plane takes `span` vectors. */
typedef struct Columns {
    int32_t first;
    size_t span;
    Real *spare, *rows, *columns;
} Columns;

PR_INLINE void addRow(PrSampleType type, const void *row, float weight, bool first, size_t vectors,
                      Real *sum) {
    for (size_t i = 0; i < vectors; i++)
        sum[i] = (first ? real(0.0f) : sum[i]) + loadVector(type, row, i) * weight;
}

static void mergeRows(const Resample *resample, const Columns *columns, int32_t y, Real *merged) {
    size_t vectors = columns->span / PR_PIXELS, span = columns->span;
    const size_t *starts = resample->y.starts + (y - resample->y.first);
    for (size_t plane = LOW; plane < resample->planes; plane++)
        for (size_t i = 0; i < vectors; i++)
            merged[plane * span + i] = plane % 2 == LOW ? noRange().low : noRange().high;
    for (size_t t = starts[0]; t < starts[1]; t++) {
        Tap tap = resample->y.taps[t];
        const void *row =
            prCpuRow(&resample->input, PR_EVERYWHERE, columns->first, tap.at, (int32_t)span, columns->spare);
        PR_FOR_TYPE(resample->input.type, addRow(type, row, tap.weight, t == starts[0], vectors, merged))
        if (resample->planes == 1)
            continue;
        Real *low = merged + (tap.weight > 0 ? LOW : NEGATIVE_LOW) * span, *high = low + span;
        for (size_t i = 0; i < vectors; i++) {
            Real value = loadVector(resample->input.type, row, i);
            low[i] = lesser(value, low[i]);
            high[i] = greater(value, high[i]);
        }
    }
}

PR_INLINE Real mergeColumns(const Axis *axis, Columns columns, bool clamps, int32_t x) {
    const size_t *starts = axis->starts + (x - axis->first);
    Real sum = {0};
    Range range = noRange();
    for (const Tap *tap = axis->taps + starts[0]; tap < axis->taps + starts[1]; tap++) {
        const Real *column = columns.columns + (tap->at - columns.first);
        sum += *column * tap->weight;
        if (clamps) {
            column += (tap->weight > 0 ? LOW : NEGATIVE_LOW) * columns.span;
            range = widenRange(range, (Range){column[0], column[columns.span]});
        }
    }
    return clamps ? clampToRange(sum, range) : sum;
}

PR_INLINE void resampleRows(Axis axis, Columns columns, bool clamps, PrRect rect, Real *results) {
    for (int32_t x = rect.x0; x < rect.x1; x += PR_PIXELS, results++) {
        Real sums[PR_PIXELS];
        PR_UNROLL
        for (int i = 0; i < PR_PIXELS; i++)
            sums[i] = mergeColumns(&axis, columns, clamps, PR_MIN(x + i, rect.x1 - 1));
        transposePixels(sums);
        PR_UNROLL
        for (size_t row = 0; row < PR_PIXELS; row++)
            results[row * (WIDTH / PR_PIXELS)] = sums[row];
    }
}

static Columns columnsOf(const Resample *resample, PrRect rect, Real *room) {
    const Axis *axis = &resample->x;
    int32_t low = INT32_MAX, high = INT32_MIN;
    for (size_t t = axis->starts[rect.x0 - axis->first]; t < axis->starts[rect.x1 - axis->first]; t++) {
        low = PR_MIN(low, axis->taps[t].at);
        high = PR_MAX(high, axis->taps[t].at);
    }
    size_t span = prRoundUp((size_t)(high - low) + 1, PR_PIXELS);
    return (Columns){low, span, room, room + span, room + (1 + resample->planes) * span};
}

static void run(const void *state, const PrTile *tile) {
    const Resample *resample = state;
    PrRect rect = tile->rect;
    Real *results = tile->scratch;
    Columns columns = columnsOf(resample, rect, results + WIDTH);
    size_t span = columns.span, vectors = span / PR_PIXELS;
    for (int32_t y = rect.y0; y < rect.y1; y += PR_PIXELS) {
        for (int i = 0; i < PR_PIXELS; i++)
            mergeRows(resample, &columns, PR_MIN(y + i, rect.y1 - 1), columns.rows + i * vectors);
        for (size_t plane = 0; plane < resample->planes; plane++) {
            const void *rows[PR_PIXELS];
            for (size_t i = 0; i < PR_PIXELS; i++)
                rows[i] = columns.rows + plane * span + i * vectors;
            loadColumns(PR_SAMPLE_FLOAT, rows, span, columns.columns + plane * span);
        }
        if (resample->planes == 1)
            resampleRows(resample->x, columns, false, rect, results);
        else
            resampleRows(resample->x, columns, true, rect, results);
        for (int i = 0; i < PR_PIXELS && y + i < rect.y1; i++)
            prFinishRow(tile, rect.x0, y + i, prRectWidth(rect), results + (size_t)i * (WIDTH / PR_PIXELS));
    }
}

typedef struct Interval {
    int32_t low, end;
} Interval;

static Interval intervalOf(PrRect rect, bool vertical) {
    return vertical ? (Interval){rect.y0, rect.y1} : (Interval){rect.x0, rect.x1};
}

/* False when memory runs out. Every coordinate gets a tap, since its nearest pixel has a weight. */
static bool listTaps(const PrCpuPass *work, PrRect rect, bool vertical, Axis *axis) {
    const PrOp *op = work->pass->head;
    const float *matrix = op->table.values;
    float scale = matrix[vertical ? 4 : 0], shift = matrix[vertical ? 5 : 2],
          slope = fabsf(scale / matrix[8]);
    Interval made = intervalOf(rect, vertical),
             input = intervalOf(prHeadInput(work, work->pass, 0).rect, vertical);
    Interval edge_clamp = intervalOf(((const PrResampleParams *)op->params)->edge_clamp, vertical);
    size_t count = (size_t)(made.end - made.low), limit = tapLimit(op, slope), listed = 0;
    *axis = (Axis){made.low, prArenaNew(work->arena, size_t, count + 1),
                   prArenaNew(work->arena, Tap, count * limit)};
    PrError ignored;
    if (!axis->starts || !axis->taps || prCpuReserve(work->scratch, limit * sizeof(Real), &ignored) != PR_OK)
        return false;
    Real *weights = work->scratch->data, centers;
    for (size_t i = 0; i < count; i += PR_LANES) {
        for (int lane = 0; lane < PR_LANES; lane++)
            centers[lane] = (float)(made.low + (int32_t)i + lane) + 0.5f;
        Footprint footprint = footprintAt(op, vertical, (centers * scale + shift) / matrix[8], real(slope));
        Real sum = weighTaps(op, footprint, limit, weights);
        for (size_t lane = 0; lane < PR_LANES && i + lane < count; lane++) {
            for (size_t t = 0; t < limit; t++) {
                int32_t at =
                    PR_CLAMP((int32_t)footprint.first[lane] + (int32_t)t, edge_clamp.low, edge_clamp.end - 1);
                if (weights[t][lane] != 0)
                    axis->taps[listed++] =
                        (Tap){PR_CLAMP(at, input.low - 1, input.end), weights[t][lane] / sum[lane]};
            }
            axis->starts[i + lane + 1] = listed;
        }
    }
    return true;
}

PrStatus prSetUpAlignedResample(const PrCpuPass *work, PrRect rect, PrHead *head, PrError *error) {
    Resample *resample = prArenaNew(work->arena, Resample, 1);
    if (!resample || !listTaps(work, rect, false, &resample->x) || !listTaps(work, rect, true, &resample->y))
        return prOutOfMemory(error);
    resample->input = prHeadInput(work, work->pass, 0);
    resample->planes = work->pass->head->variant & PR_RESAMPLE_CLAMP ? PLANES : 1;
    size_t span = (size_t)prRectWidth(resample->input.rect) + 2 + PR_PIXELS;
    *head = (PrHead){run, resample, (WIDTH + (1 + 2 * resample->planes) * span) * sizeof(Real), WIDTH};
    return PR_OK;
}
