/* Turns a map into one resample operation. */
#include "nodes/geometry/pr_remap.h"

PrStatus prLowerRemap(PrLowering *lowering, PrLayer *layer, PrRemap remap, PrError *error) {
    const PrLayer input = *layer;
    *layer = (PrLayer){NULL, input.display, input.pixel_aspect};
    if (!input.op || !remap.map)
        return PR_OK;
    float *matrix = prArenaNew(lowering->arena, float, PR_RESAMPLE_MATRIX_SIZE);
    if (!matrix)
        return prOutOfMemory(error);
    PrMapping to_pixels = remap.to_pixels ? *remap.to_pixels : prMappingMove(0, 0);
    for (size_t i = 0; i < PR_RESAMPLE_MATRIX_SIZE; i++)
        matrix[i] = (float)to_pixels.m[i];
    PrSampling sampling = prSamplingOfLayer(lowering, &input, remap.sampling);
    PrRect window = remap.map->window;
    bool has_slopes = prRectWidth(window) > 1 && prRectHeight(window) > 1;
    PrResampleParams taps = {sampling.edge == PR_EDGE_HOLD ? prLayerBounds(&input) : PR_EVERYWHERE, 1,
                             remap.widens && has_slopes ? PR_REMAP_WIDENING : 1, remap.reach[0],
                             remap.reach[1]};
    PrOp op = {PR_OP_RESAMPLE,
               {input.op, remap.map},
               window,
               PR_PARAMS(taps),
               {matrix, PR_RESAMPLE_MATRIX_SIZE},
               .variant = prSamplingVariant(sampling) | PR_RESAMPLE_MAPPED};
    return prLowerOp(lowering, &op, &layer->op, error);
}
