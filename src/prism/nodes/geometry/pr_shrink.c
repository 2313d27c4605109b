/* Shrinks and enlarges by whole factors. */
#include "nodes/geometry/pr_shrink.h"

#include "nodes/geometry/pr_mapping.h"
#include "shaders/ops/resample.h"

/* Past this product of the factors, one pass would leave a device too few pixels to share out. */
enum { ONE_PASS_AREA = 64 };

PrStatus prLowerTent(PrLowering *lowering, const PrOp **op, PrRect window, PrRect edge_clamp, float x,
                     float y, PrError *error) {
    const float matrix[] = {x, 0, 0, 0, y, 0, 0, 0, 1},
                *table = prArenaCopy(lowering->arena, matrix, sizeof matrix);
    if (!table)
        return prOutOfMemory(error);
    PrResampleParams params = {edge_clamp, 1, PR_MAX(1, PR_MAX(x, y))};
    PrOp tent = {PR_OP_RESAMPLE,
                 {*op},
                 window,
                 PR_PARAMS(params),
                 {table, PR_COUNT(matrix)},
                 .variant = PR_SAMPLING_LINEAR | PR_RESAMPLE_ALIGNED};
    return prLowerOp(lowering, &tent, op, error);
}

static PrStatus shrinkOnce(PrLowering *lowering, const PrOp **op, PrRect *edge_clamp, int32_t x, int32_t y,
                           PrError *error) {
    if (!*op || x * y == 1)
        return PR_OK;
    PrMapping smaller = prMappingAligned(1.0 / x, 1.0 / y, 0, 0);
    PrRect data = (*op)->window, border = *edge_clamp;
    /* The second pixel beyond the border is the first whose tent covers nothing else. */
    *edge_clamp = prRectGrow(prMappingRect(smaller, border), x > 1 ? 2 : 0, y > 1 ? 2 : 0);
    PrRect lit = prMappingRect(smaller, prRectGrow(data, x / 2, y / 2));
    PrRect window = {
        data.x0 <= border.x0 ? edge_clamp->x0 : lit.x0, data.y0 <= border.y0 ? edge_clamp->y0 : lit.y0,
        data.x1 >= border.x1 ? edge_clamp->x1 : lit.x1, data.y1 >= border.y1 ? edge_clamp->y1 : lit.y1};
    return prLowerTent(lowering, op, window, border, (float)x, (float)y, error);
}

PrStatus prLowerShrink(PrLowering *lowering, const PrOp **op, PrRect *edge_clamp, const int32_t factor[2],
                       PrError *error) {
    if (factor[0] * factor[1] <= ONE_PASS_AREA)
        return shrinkOnce(lowering, op, edge_clamp, factor[0], factor[1], error);
    PR_TRY(shrinkOnce(lowering, op, edge_clamp, 1, factor[1], error));
    return shrinkOnce(lowering, op, edge_clamp, factor[0], 1, error);
}

PrStatus prLowerEnlarge(PrLowering *lowering, const PrOp **op, PrRect window, const int32_t factor[2],
                        PrError *error) {
    if (!*op || factor[0] * factor[1] == 1)
        return PR_OK;
    return prLowerTent(lowering, op, window, PR_EVERYWHERE, 1 / (float)factor[0], 1 / (float)factor[1],
                       error);
}
