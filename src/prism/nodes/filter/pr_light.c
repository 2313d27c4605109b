/* Blurs light on a pyramid: each Gaussian is made at the smallest size that shows it smoothly, so a wide one
 * costs less than a narrow one. */
#include "nodes/filter/pr_light.h"

#include <math.h>

#include "nodes/geometry/pr_mapping.h"
#include "nodes/geometry/pr_shrink.h"

/* In sigmas. Cut at 3, as a blur is, the glow of a very bright point would end in a square. */
static const double REACH = 4.5;

/* In pixels of a level. */
static const double LEAST_SIGMA = 3;

typedef struct Level {
    const PrOp *light;
    PrRect edge_clamp;
    PrRect window;      /* of the result */
    double sigma[2];    /* of the narrowest Gaussian that is still to be made */
    double variance[2]; /* that shrinking to this level and enlarging again adds */
} Level;

static PrStatus blurLevel(PrLowering *lowering, const Level *level, const PrOp **blurred, PrError *error) {
    *blurred = level->light;
    for (int axis = 0; axis < 2; axis++) {
        double sigma = sqrt(level->sigma[axis] * level->sigma[axis] - level->variance[axis]);
        int reach = (int)ceil(REACH * sigma);
        PrRect window = prRectGrow(prOpWindow(*blurred), axis ? 0 : reach, axis ? reach : 0);
        window = prRectIntersect(window, axis ? level->window : level->edge_clamp);
        PR_TRY(prLowerGaussianAxis(lowering, blurred, (PrFilterParams){level->edge_clamp, axis, reach},
                                   window, sigma, reach + 0.5, error));
    }
    return PR_OK;
}

/* The mean of that many Gaussians, at the size that `level` has now. */
static PrStatus blurGaussians(PrLowering *lowering, Level level, int layers, const PrOp **mean,
                              PrError *error) {
    PrRect window = level.window;
    int32_t factor[2];
    for (int axis = 0; axis < 2; axis++) {
        double k = factor[axis] = PR_MAX(1, (int32_t)(level.sigma[axis] / LEAST_SIGMA));
        level.sigma[axis] /= k;
        level.variance[axis] = (level.variance[axis] + prShrinkVariance(factor[axis])) / (k * k);
    }
    PR_TRY(prLowerShrink(lowering, &level.light, &level.edge_clamp, factor, error));
    PrRect shrunk = prMappingRect(prMappingAligned(1.0 / factor[0], 1.0 / factor[1], 0, 0), window);
    level.window = prRectGrow(shrunk, factor[0] > 1, factor[1] > 1);
    PR_TRY(blurLevel(lowering, &level, mean, error));
    if (layers > 1) {
        level.sigma[0] *= 2;
        level.sigma[1] *= 2;
        const PrOp *wider;
        PR_TRY(blurGaussians(lowering, level, layers - 1, &wider, error));
        PrMixParams share = {.offset = (float)(layers - 1) / (float)layers};
        PrOp mix = {PR_OP_PIXEL, {*mean, wider}, level.window, PR_PARAMS(share), .function = PR_FUNCTION_MIX};
        PR_TRY(prLowerOp(lowering, &mix, mean, error));
    }
    return prLowerEnlarge(lowering, mean, window, factor, error);
}

PrStatus prLowerSpread(PrLowering *lowering, PrLayer *layer, PrSpread spread, PrError *error) {
    if (!layer->op)
        return PR_OK;
    PrRect data = layer->op->window;
    double x = prAlongAxis(layer, 0, spread.radius) / 3, y = spread.radius / 3;
    Level level = {.edge_clamp = prLayerBounds(layer),
                   .sigma = {ldexp(x, 1 - spread.layers), ldexp(y, 1 - spread.layers)}};
    level.window = prRectIntersect(prRectGrow(data, (int32_t)ceil(REACH * x), (int32_t)ceil(REACH * y)),
                                   level.edge_clamp);
    PrEmitParams params = {(float)spread.threshold};
    PrOp emit = {PR_OP_PIXEL,
                 {layer->op, spread.holdout},
                 data,
                 PR_PARAMS(params),
                 .function = PR_FUNCTION_EMIT_LIGHT};
    PR_TRY(prLowerOp(lowering, &emit, &level.light, error));
    return blurGaussians(lowering, level, spread.layers, &layer->op, error);
}

PrStatus prLowerAddLight(PrLowering *lowering, PrLayer *layer, const PrOp *light, const double tint[4],
                         double intensity, int variant, PrError *error) {
    PrColor gain = {(float)(tint[0] * intensity), (float)(tint[1] * intensity), (float)(tint[2] * intensity)};
    PrRect window = prOpWindow(layer->op);
    if (!(variant & PR_LIGHT_INSIDE))
        window = prRectUnion(window, prOpWindow(light));
    PrOp sum = {PR_OP_PIXEL,     {layer->op, intensity ? light : NULL}, window,
                PR_PARAMS(gain), .function = PR_FUNCTION_ADD_LIGHT,     .variant = variant};
    return prLowerOp(lowering, &sum, &layer->op, error);
}
