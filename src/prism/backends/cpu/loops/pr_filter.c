/* The filter head. Both axes use one convolution over vectors: down a column a vector holds neighbouring
 * pixels, and along a row it holds the same pixel of neighbouring rows. */
#include "pr_loops.h"

#include "shaders/ops/filter.h"

enum {
    /* How many results are made at once: the most that fit in the registers, together with two sliding
       windows of as many inputs. */
    BLOCK = PR_BY_LEVEL(8, 4, 4, 8),
    WIDTH = 256, /* of a tile, whose ring should fit the second-level cache */
    ROW_VECTORS =
        WIDTH / PR_PIXELS + PR_CACHE_LINE / sizeof(Real), /* the extra line varies the cache sets of rows */
    SPAN = WIDTH + 2 * PR_FILTER_REACH_LIMIT + PR_PIXELS,
    BAND = 16, /* rows made between refills of the ring */
    RING_ROWS = BAND + 2 * PR_FILTER_REACH_LIMIT + PR_PIXELS,
};

typedef Real Row[ROW_VECTORS];

typedef struct Axis {
    PrPixels input;
    PrRect edge_clamp;
    int reach;
    const float *weights; /* from the centre outwards */
} Axis;

typedef struct Filter {
    Axis head;
    bool fed; /* the head is vertical, and its input is made by `feeder` */
    Axis feeder;
} Filter;

typedef struct Scratch {
    Real columns[SPAN];
    Real spares[PR_PIXELS][SPAN / PR_PIXELS];
    Row band[BAND];
    Row ring[RING_ROWS];
} Scratch;

/* sums[j] is the filter at input j. Input i is rows[i][column], or line[i] if there are no rows. */
PR_INLINE void convolve(const Axis *axis, bool has_rows, Real *const *rows, size_t column, const Real *line,
                        Real sums[BLOCK]) {
#define INPUT(i) (has_rows ? rows[i][column] : line[i])
    const float *weights = axis->weights;
    ptrdiff_t reach = axis->reach;
    Real before[BLOCK], after[BLOCK]; /* input i sits at i modulo BLOCK, so nothing moves as they slide */
    PR_UNROLL
    for (int j = 0; j < BLOCK; j++) {
        before[j] = after[j] = INPUT(j);
        sums[j] = before[j] * weights[0];
    }
    for (ptrdiff_t done = 0;; done += BLOCK) {
        PR_UNROLL
        for (int t = 1; t <= BLOCK; t++) {
            if (done + t > reach)
                return;
            before[BLOCK - t] = INPUT(-done - t);
            after[t - 1] = INPUT(done + t + BLOCK - 1);
            PR_UNROLL
            for (int j = 0; j < BLOCK; j++)
                sums[j] += (before[(j + BLOCK - t) % BLOCK] + after[(j + t) % BLOCK]) * weights[done + t];
        }
    }
#undef INPUT
}

PR_INLINE Real roundedTo(PrSampleType type, Real x) {
    Real stored;
    storeVector(type, &stored, 0, x);
    return loadVector(type, &stored, 0);
}

PR_INLINE void convolveColumns(const Axis *axis, const Real *columns, size_t width, PrSampleType type,
                               Real *const results[PR_PIXELS], PrRect next) {
    int32_t share = (int32_t)prRoundUp(prCeilDiv((size_t)(next.x1 - next.x0) * PR_PIXELS * BLOCK, width), 8);
    for (size_t x = 0; x < width; x += BLOCK) {
        int32_t turn = (int32_t)(x / BLOCK);
        prPrefetch(&axis->input, next.x0 + turn / PR_PIXELS * share, next.y0 + turn % PR_PIXELS, share);
        Real sums[BLOCK];
        convolve(axis, false, NULL, 0, columns + x, sums);
        PR_UNROLL
        for (size_t j = 0; j < BLOCK; j += PR_PIXELS) {
            transposePixels(sums + j);
            PR_UNROLL
            for (int row = 0; row < PR_PIXELS; row++)
                results[row][(x + j) / PR_PIXELS] = roundedTo(type, sums[j + row]);
        }
    }
}

/* Filters the rows `ys` horizontally, and rounds them to `result_type`. */
static void filterRows(const Axis *axis, const PrTile *tile, const int32_t ys[PR_PIXELS],
                       PrSampleType result_type, Real *const results[PR_PIXELS]) {
    Scratch *scratch = tile->scratch;
    size_t width = prRoundUp((uint64_t)prRectWidth(tile->rect), PR_LANES);
    size_t span = prRoundUp(prRoundUp(width, BLOCK) + 2 * (size_t)axis->reach, PR_PIXELS);
    const void *rows[PR_PIXELS];
    for (int i = 0; i < PR_PIXELS; i++)
        rows[i] = prCpuRow(&axis->input, axis->edge_clamp, tile->rect.x0 - axis->reach, ys[i], (int32_t)span,
                           scratch->spares[i]);
    PR_FOR_TYPE(axis->input.type, loadColumns(type, rows, span, scratch->columns))
    PrRect next = {tile->rect.x0 - axis->reach, ys[0] + PR_PIXELS};
    next.x1 = next.x0 + (int32_t)span;
    PR_FOR_TYPE(result_type,
                convolveColumns(axis, scratch->columns + axis->reach, width, type, results, next))
}

static void runHorizontal(const void *state, const PrTile *tile) {
    const Filter *filter = state;
    Scratch *scratch = tile->scratch;
    for (int32_t y = tile->rect.y0; y < tile->rect.y1; y += PR_PIXELS) {
        int32_t ys[PR_PIXELS];
        Real *results[PR_PIXELS];
        for (int i = 0; i < PR_PIXELS; i++) {
            ys[i] = y + i;
            results[i] = scratch->band[i];
        }
        filterRows(&filter->head, tile, ys, PR_SAMPLE_FLOAT, results);
        for (int i = 0; i < PR_PIXELS && y + i < tile->rect.y1; i++)
            prFinishRow(tile, tile->rect.x0, y + i, prRectWidth(tile->rect), results[i]);
    }
}

/* Makes PR_PIXELS rows of a vertical filter's input, from y down. */
static void fetchRows(const Filter *filter, const PrTile *tile, int32_t y, Real *const rows[PR_PIXELS]) {
    const Axis *axis = &filter->head;
    Scratch *scratch = tile->scratch;
    size_t width = prRoundUp((uint64_t)prRectWidth(tile->rect), PR_LANES);
    int32_t ys[PR_PIXELS];
    for (int i = 0; i < PR_PIXELS; i++)
        ys[i] = PR_CLAMP(y + i, axis->edge_clamp.y0, axis->edge_clamp.y1 - 1);
    if (filter->fed)
        filterRows(&filter->feeder, tile, ys, axis->input.type, rows);
    for (int i = 0; i < PR_PIXELS; i++) {
        if (ys[i] < axis->input.rect.y0 || ys[i] >= axis->input.rect.y1) {
            memset(rows[i], 0, sizeof(Row));
        } else if (!filter->fed) {
            const void *row = prCpuRow(&axis->input, axis->edge_clamp, tile->rect.x0, ys[i], (int32_t)width,
                                       scratch->spares);
            PR_FOR_TYPE(axis->input.type,
                        for (size_t x = 0; x < width / PR_PIXELS; x++) rows[i][x] = loadVector(type, row, x))
        }
    }
}

static void convolveBand(const Axis *axis, Real *const *rows, size_t vectors, size_t height, Row *band,
                         const PrTile *tile, int32_t top) {
    for (size_t x = 0; x < vectors; x++) {
        prPrefetchRow(tile->steps, tile->rect.x0 + (int32_t)(x / BAND * BAND * PR_PIXELS),
                      top + (int32_t)(x % BAND), BAND * PR_PIXELS);
        for (size_t y = 0; y < height; y += BLOCK) {
            Real sums[BLOCK];
            convolve(axis, true, rows + y, x, NULL, sums);
            PR_UNROLL
            for (int j = 0; j < BLOCK; j++)
                band[y + j][x] = sums[j];
        }
    }
}

static void runVertical(const void *state, const PrTile *tile) {
    const Filter *filter = state;
    Scratch *scratch = tile->scratch;
    PrRect rect = tile->rect;
    int32_t reach = filter->head.reach, ring_rows = BAND + 2 * reach + PR_PIXELS, fetched = rect.y0 - reach;
    size_t vectors = prRoundUp((uint64_t)prRectWidth(rect), PR_LANES) / PR_PIXELS;
    for (int32_t y = rect.y0; y < rect.y1; y += BAND) {
        Real *rows[RING_ROWS]; /* from y - reach down */
        for (int32_t i = 0, at = (y - rect.y0) % ring_rows; i < ring_rows; i++, at++)
            rows[i] = scratch->ring[at < ring_rows ? at : at - ring_rows];
        int32_t height = PR_MIN(BAND, rect.y1 - y), blocks = (int32_t)prRoundUp((uint64_t)height, BLOCK);
        for (; fetched < y + blocks + reach; fetched += PR_PIXELS)
            fetchRows(filter, tile, fetched, rows + (fetched - y + reach));
        convolveBand(&filter->head, rows + reach, vectors, (size_t)height, scratch->band, tile, y);
        for (int32_t i = 0; i < height; i++)
            prFinishRow(tile, rect.x0, y + i, prRectWidth(rect), scratch->band[i]);
    }
}

static Axis axisOf(const PrCpuPass *work, const PrPass *pass) {
    const PrFilterParams *params = pass->head->params;
    return (Axis){prHeadInput(work, pass, 0), params->edge_clamp, params->reach,
                  pass->head->table.values + params->reach};
}

PrStatus prSetUpFilter(const PrCpuPass *work, PrRect rect, PrHead *head, PrError *error) {
    (void)rect;
    Filter *filter = prArenaNew(work->arena, Filter, 1);
    if (!filter)
        return prOutOfMemory(error);
    const PrFilterParams *params = work->pass->head->params;
    filter->head = axisOf(work, work->pass);
    if (work->feeder) {
        filter->fed = true;
        filter->feeder = axisOf(work, work->feeder);
        filter->head.input.rect = prRectIntersect(filter->head.input.rect, work->feeder->head->window);
    }
    *head = (PrHead){params->vertical ? runVertical : runHorizontal, filter, sizeof(Scratch), WIDTH,
                     params->vertical ? 8 * params->reach : 0};
    return PR_OK;
}
