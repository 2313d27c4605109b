/* The disc head. A ring holds the input's rows as floats; for each row of the result, a row of column sums
 * grows taller, and each chord is gathered from the last three heights. */
#include "pr_loops.h"

#include "shaders/ops/disc.h"

enum {
    WIDTH = 256, /* of a tile, whose ring should fit the second-level cache */
    SPAN_VECTORS = (WIDTH + 2 * PR_DISC_REACH_LIMIT) / PR_PIXELS,
};

typedef struct Disc {
    PrPixels input;
    const PrDiscParams *params;
    PrTable chords;
} Disc;

typedef struct Scratch {
    Real spare[SPAN_VECTORS], weighed[SPAN_VECTORS], sums[WIDTH / PR_PIXELS];
    Real columns[3][SPAN_VECTORS]; /* by height, modulo 3 */
    Real ring[2 * PR_DISC_REACH_LIMIT + 1][SPAN_VECTORS];
} Scratch;

static Real *ringRow(const Disc *disc, const PrTile *tile, int32_t y) {
    int32_t reach = disc->params->reach_y;
    return ((Scratch *)tile->scratch)->ring[(y - tile->rect.y0 + reach) % (2 * reach + 1)];
}

static void fetchRow(const Disc *disc, const PrTile *tile, int32_t y, size_t span) {
    Scratch *scratch = tile->scratch;
    Real *floats = ringRow(disc, tile, y);
    const void *row = prCpuRow(&disc->input, disc->params->edge_clamp, tile->rect.x0 - disc->params->reach_x,
                               y, (int32_t)span * PR_PIXELS, scratch->spare);
    PR_FOR_TYPE(disc->input.type, for (size_t i = 0; i < span; i++) floats[i] = loadVector(type, row, i))
}

/* Makes the columns of that height, about row y. */
static void growColumns(const Disc *disc, const PrTile *tile, int32_t y, int32_t height, size_t span) {
    Scratch *scratch = tile->scratch;
    const Real *above = ringRow(disc, tile, y - height), *below = ringRow(disc, tile, y + height);
    const Real *lower = scratch->columns[(height + 2) % 3];
    Real *columns = scratch->columns[height % 3];
    for (size_t i = 0; i < span; i++)
        columns[i] = lower[i] + (above[i] + below[i]);
}

static void addChord(const Disc *disc, Scratch *scratch, const float *chord, size_t vectors) {
    size_t height = (size_t)chord[PR_CHORD_HEIGHT], offset = (size_t)chord[PR_CHORD_OFFSET];
    size_t left = (size_t)disc->params->reach_x - offset, right = left + 2 * offset;
    const Real *top = scratch->columns[height % 3], *middle = scratch->columns[(height + 2) % 3];
    const Real *bottom = scratch->columns[(height + 1) % 3];
    const float *weights = chord + PR_CHORD_WEIGHTS;
    Real w0 = spread(weights[0]), w1 = spread(weights[1]), w2 = spread(weights[2]);
    for (size_t i = left / PR_PIXELS, end = vectors + prCeilDiv(right, PR_PIXELS); i < end; i++)
        scratch->weighed[i] = top[i] * w0 + middle[i] * w1 + bottom[i] * w2;
    const float *weighed = (const float *)scratch->weighed;
    for (size_t i = 0; i < vectors; i++)
        scratch->sums[i] += loadVector(PR_SAMPLE_FLOAT, weighed + 4 * left, i) +
                            loadVector(PR_SAMPLE_FLOAT, weighed + 4 * right, i);
}

static void run(const void *state, const PrTile *tile) {
    const Disc *disc = state;
    Scratch *scratch = tile->scratch;
    PrRect rect = tile->rect;
    int32_t reach = disc->params->reach_y;
    size_t vectors = prRoundUp((uint64_t)prRectWidth(rect), PR_LANES) / PR_PIXELS;
    size_t span = vectors + prCeilDiv(2 * (uint64_t)disc->params->reach_x, PR_PIXELS);
    for (int32_t y = rect.y0 - reach; y < rect.y0 + reach; y++)
        fetchRow(disc, tile, y, span);
    for (int32_t y = rect.y0; y < rect.y1; y++) {
        fetchRow(disc, tile, y + reach, span);
        memset(scratch->columns, 0, sizeof scratch->columns);
        memcpy(scratch->columns[0], ringRow(disc, tile, y), span * sizeof(Real));
        memset(scratch->sums, 0, vectors * sizeof(Real));
        int32_t height = 0;
        for (size_t at = 0; at < disc->chords.count; at += PR_CHORD_SIZE) {
            const float *chord = disc->chords.values + at;
            while (height < (int32_t)chord[PR_CHORD_HEIGHT])
                growColumns(disc, tile, y, ++height, span);
            addChord(disc, scratch, chord, vectors);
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
    *disc = (Disc){prHeadInput(work, work->pass, 0), op->params, op->table};
    *head = (PrHead){run, disc, sizeof(Scratch), WIDTH, disc->params->reach_y};
    return PR_OK;
}
