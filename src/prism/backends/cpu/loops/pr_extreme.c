/* The head that takes the least or the greatest of a few pixels along an axis. */
#include "pr_loops.h"

#include "shaders/ops/extreme.h"

enum { WIDTH = 512, TAP_LIMIT = 2 * PR_EXTREME_REACH_LIMIT + 3, BLOCK = 4 };

typedef struct Extreme {
    PrPixels input;
    const PrExtremeParams *params;
    int variant;
    int32_t offsets[TAP_LIMIT]; /* with a fraction, the last two are the further pixels */
    size_t whole_count, count;
} Extreme;

typedef struct Scratch {
    Real spares[TAP_LIMIT][WIDTH / PR_PIXELS];
    Real results[WIDTH / PR_PIXELS];
} Scratch;

/* Widens a block of extremes by the rows from `first` up to `end`. */
PR_INLINE void widen(PrSampleType type, int variant, const void *const *rows, size_t first, size_t end,
                     size_t at, Real block[BLOCK]) {
    for (size_t tap = first; tap < end; tap++) {
        PR_UNROLL
        for (size_t j = 0; j < BLOCK; j++)
            block[j] = extremeOf(variant, loadVector(type, rows[tap], at + j), block[j]);
    }
}

PR_INLINE void mergeRows(const Extreme *extreme, PrSampleType type, int variant, const void *const *rows,
                         size_t vectors, Real *results) {
    for (size_t at = 0; at < vectors; at += BLOCK) {
        Real block[BLOCK];
        PR_UNROLL
        for (size_t j = 0; j < BLOCK; j++)
            block[j] = loadVector(type, rows[0], at + j);
        widen(type, variant, rows, 1, extreme->whole_count, at, block);
        memcpy(results + at, block, sizeof block);
        if (extreme->count == extreme->whole_count)
            continue;
        widen(type, variant, rows, extreme->whole_count, extreme->count, at, block);
        PR_UNROLL
        for (size_t j = 0; j < BLOCK; j++)
            results[at + j] = partWay(results[at + j], block[j], extreme->params->fraction);
    }
}

static void run(const void *state, const PrTile *tile) {
    const Extreme *extreme = state;
    Scratch *scratch = tile->scratch;
    PrRect rect = tile->rect;
    size_t width = prRoundUp((uint64_t)prRectWidth(rect), PR_LANES), vectors = width / PR_PIXELS;
    bool vertical = extreme->variant & PR_EXTREME_VERTICAL;
    const void *rows[TAP_LIMIT];
    for (size_t tap = 0; tap < TAP_LIMIT; tap++)
        rows[tap] = scratch->spares[tap];
    for (int32_t y = rect.y0; y < rect.y1; y++) {
        for (size_t tap = 0; tap < extreme->count; tap++) {
            int32_t offset = extreme->offsets[tap];
            rows[tap] =
                prCpuRow(&extreme->input, extreme->params->edge_clamp, rect.x0 + (vertical ? 0 : offset),
                         y + (vertical ? offset : 0), (int32_t)width, scratch->spares[tap]);
        }
        if (extreme->variant & PR_EXTREME_GREATEST) {
            PR_FOR_TYPE(extreme->input.type,
                        mergeRows(extreme, type, PR_EXTREME_GREATEST, rows, vectors, scratch->results))
        } else {
            PR_FOR_TYPE(extreme->input.type, mergeRows(extreme, type, 0, rows, vectors, scratch->results))
        }
        prFinishRow(tile, rect.x0, y, prRectWidth(rect), scratch->results);
    }
}

PrStatus prSetUpExtreme(const PrCpuPass *work, PrRect rect, PrHead *head, PrError *error) {
    (void)rect;
    const PrOp *op = work->pass->head;
    const PrExtremeParams *params = op->params;
    Extreme *extreme = prArenaNew(work->arena, Extreme, 1);
    if (!extreme)
        return prOutOfMemory(error);
    *extreme = (Extreme){prHeadInput(work, work->pass, 0), params, op->variant};
    for (int32_t t = -params->reach; t <= params->reach; t++)
        extreme->offsets[extreme->count++] = PR_CLAMP(t * params->stride, -params->limit, params->limit);
    extreme->whole_count = extreme->count;
    for (int32_t side = -1; params->fraction > 0 && side <= 1; side += 2)
        extreme->offsets[extreme->count++] = side * (params->limit + 1);
    *head = (PrHead){run, extreme, sizeof(Scratch), WIDTH};
    return PR_OK;
}
