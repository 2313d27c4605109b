/* The disc head. A ring holds the input's rows as floats; for each row of the result, one row of column sums
 * grows taller and is gathered from at each height. */
#include "pr_kernels.h"

#include "shaders/ops/disc.h"

enum {
    WIDTH = 256, /* of a tile, whose ring should fit the second-level cache */
    BLOCK = 4,   /* vectors gathered at once */
    SPAN_VECTORS = (WIDTH + 2 * PR_DISC_REACH_LIMIT) / PR_PIXELS,
};

typedef struct Disc {
    PrPixels input;
    const PrDiscParams *params;
    const float *table;
} Disc;

typedef struct Scratch {
    Real spare[SPAN_VECTORS], columns[SPAN_VECTORS], sums[WIDTH / PR_PIXELS];
    Real ring[2 * PR_DISC_REACH_LIMIT + 1][SPAN_VECTORS];
} Scratch;

static Real *ringRow(const Disc *disc, const PrTile *tile, int32_t y) {
    int32_t reach = disc->params->reach_y;
    return ((Scratch *)tile->scratch)->ring[(y - tile->rect.y0 + reach) % (2 * reach + 1)];
}

static void fetchRow(const Disc *disc, const PrTile *tile, int32_t y, size_t span) {
    Scratch *scratch = tile->scratch;
    Real *floats = ringRow(disc, tile, y);
    const void *row = prCpuRow(&disc->input, disc->params->hold, tile->rect.x0 - disc->params->reach_x, y,
                               (int32_t)span * PR_PIXELS, scratch->spare);
    PR_FOR_TYPE(disc->input.type, for (size_t i = 0; i < span; i++) floats[i] = loadVector(type, row, i))
}

/* `middle` is the column of the first pixel, and `entry` is one height's part of the table. */
static void gather(const float *middle, const float *entry, size_t vectors, Real *restrict sums) {
    ptrdiff_t first = (ptrdiff_t)entry[0], count = (ptrdiff_t)entry[1];
    for (size_t at = 0; at < vectors; at += BLOCK, middle += (size_t)BLOCK * PR_LANES) {
        Real block[BLOCK];
        PR_UNROLL
        for (size_t j = 0; j < BLOCK; j++)
            block[j] = sums[at + j];
        for (ptrdiff_t i = 0; i < count; i++) {
            const float *left = middle - 4 * (first + i), *right = middle + 4 * (first + i);
            PR_UNROLL
            for (size_t j = 0; j < BLOCK; j++)
                block[j] += (loadVector(PR_SAMPLE_FLOAT, left, j) + loadVector(PR_SAMPLE_FLOAT, right, j)) *
                            entry[2 + i];
        }
        PR_UNROLL
        for (size_t j = 0; j < BLOCK; j++)
            sums[at + j] = block[j];
    }
}

static void run(const void *state, const PrTile *tile) {
    const Disc *disc = state;
    Scratch *scratch = tile->scratch;
    PrRect rect = tile->rect;
    int32_t reach = disc->params->reach_y;
    size_t vectors = prRoundUp((uint64_t)prRectWidth(rect), PR_LANES) / PR_PIXELS;
    size_t span = vectors + prCeilDiv(2 * (uint64_t)disc->params->reach_x, PR_PIXELS);
    const float *middle = (const float *)scratch->columns + 4 * (size_t)disc->params->reach_x;
    for (int32_t y = rect.y0 - reach; y < rect.y0 + reach; y++)
        fetchRow(disc, tile, y, span);
    for (int32_t y = rect.y0; y < rect.y1; y++) {
        fetchRow(disc, tile, y + reach, span);
        memcpy(scratch->columns, ringRow(disc, tile, y), span * sizeof(Real));
        memset(scratch->sums, 0, vectors * sizeof(Real));
        const float *entry = disc->table;
        for (int32_t h = 0; h <= reach; h++, entry += 2 + (size_t)entry[1]) {
            const Real *above = ringRow(disc, tile, y - h), *below = ringRow(disc, tile, y + h);
            for (size_t i = 0; h > 0 && i < span; i++)
                scratch->columns[i] += above[i] + below[i];
            gather(middle, entry, vectors, scratch->sums);
        }
        prFinishRow(tile, rect.x0, y, prRectWidth(rect), scratch->sums);
    }
}

PrStatus prSetUpDisc(const PrCpuPass *work, PrRect rect, PrHead *head, PrError *error) {
    (void)rect;
    const PrOp *op = work->pass->head;
    Disc *disc = prArenaNew(work->arena, Disc, 1);
    if (!disc)
        return prOutOfMemory(error);
    *disc = (Disc){prHeadInput(work, work->pass, 0), op->params, op->table.values};
    *head = (PrHead){run, disc, sizeof(Scratch), WIDTH, disc->params->reach_y};
    return PR_OK;
}
