/* Works out from the main layers where each pixel comes from, and fetches any layer from there. */
#include "nodes/time/pr_in_between.h"

#include "nodes/geometry/pr_remap.h"
#include "shaders/gather/in_between.h"
#include "shaders/gather/motion_cells.h"

static PrStatus trustFlows(PrLowering *lowering, PrInBetween *between, const PrOp *trusted[2],
                           PrError *error) {
    PrFramePair pair = between->frames;
    if (!between->given) {
        PR_TRY(prLowerFlow(lowering, pair, &between->flows[0], error));
        PR_TRY(prLowerFlow(lowering, (PrFramePair){pair.to, pair.from, pair.bounds, pair.settings},
                           &between->flows[1], error));
    }
    int level = between->given ? 0 : pair.settings.detail;
    PrRect small = prRectAtLevel(pair.bounds, level);
    int32_t far = (pair.settings.reach >> level) + 2;
    PrTrustParams params = {(float)(1 << level)};
    for (int i = 0; i < 2; i++) {
        PrOp op = {PR_OP_GATHER,
                   {between->flows[i], between->flows[!i], i ? pair.to : pair.from},
                   pair.bounds,
                   PR_PARAMS(params),
                   .gather = {PR_GATHER_TRUSTED_FLOW,
                              {{small, 1, 1, -level}, {small, far, far, -level, .far = true}},
                              8}};
        PR_TRY(prLowerBrightness(lowering, &op.inputs[2], pair.bounds, error));
        PR_TRY(prLowerCoordinates(lowering, op, &trusted[i], error));
    }
    return PR_OK;
}

/* Each pixel's vector, and in blue the second frame's share of it. */
static PrStatus findPaths(PrLowering *lowering, PrInBetween *between, const PrOp **paths, PrError *error) {
    PrRect bounds = between->frames.bounds;
    int32_t reach = between->frames.settings.reach;
    PrInBetweenParams params = {bounds, (float)between->time};
    PrGatherInput far = {bounds, reach + 4, reach + 4, .far = true};
    PrOp op = {PR_OP_GATHER,
               {NULL},
               bounds,
               PR_PARAMS(params),
               .gather = {PR_GATHER_IN_BETWEEN, {far, far, {.shift = -PR_CELL_SHIFT}}, 100}};
    PR_TRY(trustFlows(lowering, between, op.inputs, error));
    PR_TRY(prLowerMotionCells(lowering, op.inputs[0], 0, 1, reach, &op.inputs[2], error));
    PR_TRY(prLowerCoordinates(lowering, op, paths, error));
    PrOp tidy = {PR_OP_GATHER,
                 {*paths},
                 bounds,
                 PR_PARAMS(params),
                 .gather = {PR_GATHER_TIDY_PATHS, {{bounds, 2, 2}, {prRect(0, 0, 1, 1)}}, 20}};
    if (between->finds_cuts)
        PR_TRY(prLowerCut(lowering, between->frames, between->display, &tidy.inputs[1], error));
    return prLowerCoordinates(lowering, tidy, paths, error);
}

PrStatus prLowerInBetween(PrLowering *lowering, PrInBetween between, const PrLayer layers[2],
                          const PrOp **result, PrError *error) {
    enum { BLUE = 2 };
    /* What is the same for every layer is lowered as the main one is, so that they share it. */
    PrLowering common = *lowering;
    common.desc = NULL;
    const PrOp *paths;
    PR_TRY(findPaths(&common, &between, &paths, error));

    PrRect window = prRectUnion(prOpWindow(layers[0].op), prOpWindow(layers[1].op));
    bool data = prLoweringIsOfData(lowering);
    /* Data is the nearer frame's, unless only the other shows the pixel. */
    PrMixParams share = {.scale = 1, .mask_channel = BLUE};
    PrOp mix = {PR_OP_PIXEL,      {NULL, NULL, paths},         window,
                PR_PARAMS(share), .function = PR_FUNCTION_MIX, .variant = data ? PR_MIX_EITHER : 0};
    between.sampling.edge = PR_EDGE_HOLD;
    int32_t reach = between.frames.settings.reach;
    for (int i = 0; i < 2; i++) {
        float times = (float)(i - between.time);
        PrDisplaceParams along = {times, times, .reach = (float)reach};
        PrOp map = {PR_OP_PIXEL, {paths}, window, PR_PARAMS(along), .function = PR_FUNCTION_DISPLACED};
        PrRemap remap = {.sampling = between.sampling, .reach = {reach, reach}};
        PrLayer moved = layers[i];
        PR_TRY(prLowerCoordinates(lowering, map, &remap.map, error));
        PR_TRY(prLowerRemap(lowering, &moved, remap, error));
        mix.inputs[i] = moved.op;
    }
    return prLowerOp(lowering, &mix, result, error);
}
