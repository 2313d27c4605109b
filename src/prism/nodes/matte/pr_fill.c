/* Fills on a pyramid: each size is blurred a little, and shows through wherever the larger sizes have
 * nothing. */
#include "nodes/matte/pr_fill.h"

#include "nodes/filter/pr_gaussian.h"
#include "nodes/geometry/pr_shrink.h"
#include "nodes/matte/pr_extreme.h"

/* The radius of each size's blur, in its own pixels. The last has only what is left of the fill's. */
static const double LEVEL_RADIUS = 3;

/* A blur of so many times the fill's radius, once made denser, covers up to that radius from a straight edge.
 */
static const double BLUR_PER_RADIUS = 2.5;

typedef struct Level {
    const PrOp *trusted;
    PrRect edge_clamp, window;
    double left[2]; /* the radius of the last blur, in this size's pixels */
} Level;

int32_t prFillReach(const PrLayer *layer, double radius, int axis) {
    return radius > 0 ? (int32_t)ceil(5 * prAlongAxis(layer, axis, radius)) + 1 : 0;
}

/* An axis whose pixels are much the longer waits, so that they become square. */
static int32_t factorOf(const Level *level, int axis) {
    return level->left[axis] > LEVEL_RADIUS && level->left[axis] * M_SQRT2 > level->left[1 - axis] ? 2 : 1;
}

static PrStatus blurLevel(PrLowering *lowering, const Level *level, const PrOp **blurred, PrError *error) {
    *blurred = level->trusted;
    for (int axis = 0; axis < 2; axis++) {
        double radius =
            LEVEL_RADIUS * level->left[axis] / fmax(fmax(level->left[0], level->left[1]), LEVEL_RADIUS);
        int reach = (int)ceil(radius);
        PrRect window = prRectGrow(prOpWindow(*blurred), axis ? 0 : reach, axis ? reach : 0);
        PR_TRY(prLowerGaussianAxis(lowering, blurred, (PrFilterParams){level->edge_clamp, axis, reach},
                                   prRectIntersect(window, level->edge_clamp), radius / 3, reach + 0.5,
                                   error));
    }
    return PR_OK;
}

/* What all the smaller sizes give, at this level's size; NULL if there are none. */
static PrStatus fillFromSmaller(PrLowering *lowering, const Level *level, const PrOp **filled,
                                PrError *error) {
    int32_t factor[] = {factorOf(level, 0), factorOf(level, 1)};
    *filled = NULL;
    if (factor[0] * factor[1] == 1)
        return PR_OK;
    Level next = {level->trusted, level->edge_clamp,
                  .left = {level->left[0] / factor[0], level->left[1] / factor[1]}};
    PR_TRY(prLowerShrink(lowering, &next.trusted, &next.edge_clamp, factor, error));
    next.window = next.edge_clamp;
    PrOp over = {PR_OP_PIXEL, {NULL}, next.window, .function = PR_FUNCTION_DENSER_OVER};
    PR_TRY(blurLevel(lowering, &next, &over.inputs[0], error));
    PR_TRY(fillFromSmaller(lowering, &next, &over.inputs[1], error));
    PR_TRY(prLowerOp(lowering, &over, filled, error));
    return prLowerEnlarge(lowering, filled, level->window, factor, error);
}

PrStatus prLowerFill(PrLowering *lowering, const PrLayer *layer, PrFill fill, const PrOp **filled,
                     PrError *error) {
    PrRect bounds = prLayerBounds(layer);
    for (int axis = 0; axis < 2; axis++)
        PR_TRY(prLowerExtreme(lowering, &fill.matte, bounds, axis, -prAlongAxis(layer, axis, fill.erode),
                              error));
    Level level = {NULL,
                   bounds,
                   fill.window,
                   {BLUR_PER_RADIUS * prAlongAxis(layer, 0, fill.radius), BLUR_PER_RADIUS * fill.radius}};
    PrOp trusted = {PR_OP_PIXEL,
                    {layer->op, fill.matte},
                    prOpWindow(layer->op),
                    .function = PR_FUNCTION_TRUSTED,
                    .variant = fill.straight ? PR_FILL_STRAIGHT : 0};
    PR_TRY(prLowerOp(lowering, &trusted, &level.trusted, error));
    PrOp over = {
        PR_OP_PIXEL, {level.trusted}, fill.window, .function = PR_FUNCTION_BLEND, .variant = PR_BLEND_OVER};
    PR_TRY(fillFromSmaller(lowering, &level, &over.inputs[1], error));
    return prLowerOp(lowering, &over, filled, error);
}
