/* Builds the pyramids of two frames, and follows their patches from the smallest level to the largest.
 *
 * Equal operations are made only once, so both directions, and the search for a cut, share their levels. */
#include "nodes/time/pr_flow.h"

#include "nodes/geometry/pr_shrink.h"
#include "shaders/gather/flow_pixels.h"
#include "shaders/gather/motion_cells.h"

const char *const pr_flow_detail_names[] = {"full", "half", "quarter", NULL};

enum {
    LEVEL_LIMIT = 12,
    TOP_REACH = 8,   /* pixels of the smallest level that the search covers there */
    LEAST_SIDE = 12, /* of a level */
    SEARCH = 4,
    WIDE_SEARCH = 6,
    SMALL_LEVEL = 256 * 256, /* pixels; up to this, searching the largest level costs next to nothing */
    PATCH_TAPS = 2000,
    CUT_LEVEL = 2, /* the largest level that a cut is judged from, since grain never matches */
    CUT_GRID = 64, /* the most patches along a side that a cut is judged from */
};

PrStatus prLowerBrightness(PrLowering *lowering, const PrOp **op, PrRect window, PrError *error) {
    PrOp brightness = {PR_OP_PIXEL, {*op}, window, .function = PR_FUNCTION_BRIGHTNESS, .coarse = true};
    return prLowerOp(lowering, &brightness, op, error);
}

static int topLevel(const PrFramePair *pair) {
    int level = pair->settings.detail;
    int32_t side = PR_MIN(prRectWidth(pair->bounds), prRectHeight(pair->bounds));
    while (pair->settings.reach >> level > TOP_REACH && side >> (level + 1) >= LEAST_SIDE)
        level++;
    return level;
}

/* Fills in the quads of the levels from `detail` to `top`. Light is averaged down to the first of them. */
static PrStatus buildPyramid(PrLowering *lowering, const PrFramePair *pair, const PrOp *picture, int top,
                             const PrOp *quads[LEVEL_LIMIT], PrError *error) {
    int first = pair->settings.detail;
    for (int level = first; level <= top; level++) {
        PrRect bounds = prRectAtLevel(pair->bounds, level);
        int from = level == first ? 0 : level - 1;
        float factor = (float)(1 << (level - from));
        if (level && picture)
            PR_TRY(prLowerTent(lowering, &picture, bounds, prRectAtLevel(pair->bounds, from), factor, factor,
                               error));
        if (level == first)
            PR_TRY(prLowerBrightness(lowering, &picture, bounds, error));
        PrOp op = {PR_OP_GATHER,
                   {picture},
                   prRectGrow(bounds, 1, 1),
                   .gather = {PR_GATHER_FLOW_QUADS, {{bounds, 1, 1}}, 4}};
        PR_TRY(prLowerOp(lowering, &op, &quads[level], error));
    }
    return PR_OK;
}

static int32_t reachAt(const PrFramePair *pair, int level) {
    return (pair->settings.reach + (1 << level) - 1) >> level;
}

/* Replaces a grid of guesses, which is of the level above if `from_above`, with a better one. */
static PrStatus matchPatches(PrLowering *lowering, const PrFramePair *pair, const PrOp *const quads[2],
                             int level, bool from_above, const PrOp **grid, PrError *error) {
    PrRect bounds = prRectAtLevel(pair->bounds, level);
    bool largest = level == pair->settings.detail, small = prRectArea(bounds) <= SMALL_LEVEL;
    int search = !*grid || (largest && small) ? WIDE_SEARCH : largest ? 0 : SEARCH;
    /* Guesses from the level above are the rougher, and noise matters only at the end. */
    float pull = !*grid ? 0 : from_above ? 0.5f : largest ? 3 : 0.8f;
    PrPatchParams params = {bounds, from_above ? 2 : 1, (float)reachAt(pair, level), from_above ? search : 0,
                            pull};
    int32_t near = PR_PATCH_OVERHANG + 2, far = reachAt(pair, level) + near + 1;
    PrOp op = {PR_OP_GATHER,
               {quads[0], quads[1], *grid},
               prRectAtLevel(bounds, PR_PATCH_SHIFT),
               PR_PARAMS(params),
               .gather = {PR_GATHER_FLOW_PATCHES,
                          {{quads[0]->window, near, near, PR_PATCH_SHIFT},
                           {quads[1]->window, far, far, PR_PATCH_SHIFT, .far = true},
                           {prOpWindow(*grid), PR_PATCH_GUESS_REACH, PR_PATCH_GUESS_REACH, -from_above}},
                          PATCH_TAPS}};
    return prLowerCoordinates(lowering, op, grid, error);
}

/* Gives the grid of a level, and the two frames' quads there. */
static PrStatus descend(PrLowering *lowering, const PrFramePair *pair, int bottom, const PrOp *quads[2],
                        const PrOp **grid, PrError *error) {
    const PrOp *from[LEVEL_LIMIT], *to[LEVEL_LIMIT];
    int top = PR_MAX(topLevel(pair), bottom);
    PR_TRY(buildPyramid(lowering, pair, pair->from, top, from, error));
    PR_TRY(buildPyramid(lowering, pair, pair->to, top, to, error));
    *grid = NULL;
    for (int level = top; level >= bottom; level--) {
        quads[0] = from[level];
        quads[1] = to[level];
        for (int round = 0; round < (level == pair->settings.detail ? 3 : 2); round++)
            PR_TRY(matchPatches(lowering, pair, quads, level, round == 0, grid, error));
    }
    return PR_OK;
}

PrStatus prLowerFlow(PrLowering *lowering, PrFramePair pair, const PrOp **flow, PrError *error) {
    *flow = NULL;
    if (pair.from == pair.to)
        return PR_OK;
    const PrOp *quads[2], *grid;
    int level = pair.settings.detail;
    PR_TRY(descend(lowering, &pair, level, quads, &grid, error));
    PrDenseParams params = {prRectAtLevel(pair.bounds, level), (float)(1 << level)};
    int32_t far = reachAt(&pair, level) + 3;
    PrOp op = {PR_OP_GATHER,
               {quads[0], quads[1], grid},
               params.bounds,
               PR_PARAMS(params),
               .gather = {PR_GATHER_FLOW_PIXELS,
                          {{quads[0]->window, 1, 1},
                           {quads[1]->window, far, far, .far = true},
                           {grid->window, 2, 2, -PR_PATCH_SHIFT}},
                          100}};
    PR_TRY(prLowerCoordinates(lowering, op, &op.inputs[1], error));
    op.gather.function = PR_GATHER_POLISHED_FLOW;
    op.gather.inputs[0] = (PrGatherInput){quads[0]->window, PR_POLISH_REACH + 1, PR_POLISH_REACH + 1};
    op.gather.inputs[1] = (PrGatherInput){.reach_x = PR_POLISH_REACH, PR_POLISH_REACH};
    return prLowerCoordinates(lowering, op, flow, error);
}

PrStatus prLowerCut(PrLowering *lowering, PrFramePair pair, PrRect display, const PrOp **cut,
                    PrError *error) {
    int level = pair.settings.detail;
    while (level < CUT_LEVEL && PR_MIN(display.x1, display.y1) >> (level + 1) >= LEAST_SIDE)
        level++;
    while (level + 1 < LEVEL_LIMIT && PR_MAX(display.x1, display.y1) >> (level + PR_PATCH_SHIFT) > CUT_GRID)
        level++;
    const PrOp *quads[2], *there, *back;
    PR_TRY(descend(lowering, &pair, level, quads, &there, error));
    PR_TRY(descend(lowering, &(PrFramePair){pair.to, pair.from, pair.bounds, pair.settings}, level, quads,
                   &back, error));
    PrRect grid = prRectAtLevel(display, level + PR_PATCH_SHIFT);
    PrCutParams params = {grid.x1, grid.y1, PR_MIN(grid.x1, grid.y1) > CUT_GRID / 4 ? 2 : 1};
    PrGatherInput whole = {grid, grid.x1, grid.y1, .far = true};
    PrOp op = {PR_OP_GATHER,
               {there, back},
               prRect(0, 0, 1, 1),
               PR_PARAMS(params),
               .gather = {PR_GATHER_FIND_CUT, {whole, whole}, grid.x1 * grid.y1}};
    return prLowerCoordinates(lowering, op, cut, error);
}

PrStatus prLowerMotionCells(PrLowering *lowering, const PrOp *vectors, double first, double last,
                            int32_t reach, const PrOp **cells, PrError *error) {
    PrRect window = prRectAtLevel(vectors->window, PR_CELL_SHIFT);
    PrOp own = {
        PR_OP_GATHER,
        {vectors},
        window,
        .gather = {PR_GATHER_CELL_EXTREMES, {{vectors->window, .shift = PR_CELL_SHIFT, .far = true}}, 64}};
    PR_TRY(prLowerCoordinates(lowering, own, cells, error));
    PrPassingParams params = {(float)first, (float)last, (reach >> PR_CELL_SHIFT) + 2};
    PrOp passing = {PR_OP_GATHER,
                    {*cells},
                    window,
                    PR_PARAMS(params),
                    .gather = {PR_GATHER_CELLS_PASSING,
                               {{window, params.reach, params.reach}},
                               8 * params.reach * params.reach}};
    return prLowerCoordinates(lowering, passing, cells, error);
}
