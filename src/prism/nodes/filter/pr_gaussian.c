/* The Gaussian blur that several nodes are built on.
 *
 * Past the longest filter, an axis is shrunk by a whole factor with a tent, filtered there, and enlarged with
 * a tent again, so the cost stops growing with the radius. */
#include "nodes/filter/pr_gaussian.h"

#include <math.h>

#include "nodes/geometry/pr_shrink.h"

/* The radius that is left after shrinking is at most this, and above two thirds of it. */
enum { SHRUNK_RADIUS = 32 };

const char *const pr_blur_edge_names[] = {"hold", "black", NULL};

typedef struct Axis {
    bool vertical;
    double radius;
    int32_t factor;
    int32_t clamp_low, clamp_high;
    int32_t low, high; /* of the result */
} Axis;

static PrRect along(const Axis *axis, PrRect rect, int32_t low, int32_t high) {
    return axis->vertical ? prRect(rect.x0, low, rect.x1, high) : prRect(low, rect.y0, high, rect.y1);
}

PrStatus prLowerGaussianAxis(PrLowering *lowering, const PrOp **op, PrFilterParams params, PrRect window,
                             double sigma, double edge, PrError *error) {
    size_t count = 2 * (size_t)params.reach + 1;
    float *table = prArenaNew(lowering->arena, float, count);
    if (!table)
        return prOutOfMemory(error);
    double weights[2 * PR_FILTER_REACH_LIMIT + 1], sum = 0;
    for (size_t i = 0; i < count; i++) {
        double distance = fabs((double)i - params.reach), deviations = distance ? distance / sigma : 0;
        weights[i] = exp(-0.5 * deviations * deviations) * fmin(1, edge - distance + 0.5);
        sum += weights[i];
    }
    for (size_t i = 0; i < count; i++)
        table[i] = (float)(weights[i] / sum);
    return prLowerOp(lowering, &(PrOp){PR_OP_FILTER, {*op}, window, PR_PARAMS(params), {table, count}}, op,
                     error);
}

/* Leaves the axis shrunk by its factor. */
static PrStatus blurAxis(PrLowering *lowering, const PrOp **op, const Axis *axis, PrError *error) {
    if (axis->radius == 0)
        return PR_OK;
    PrRect window = prOpWindow(*op),
           edge_clamp = along(axis, PR_EVERYWHERE, axis->clamp_low, axis->clamp_high);
    double sigma = axis->radius / 3, edge = ceil(axis->radius) + 0.5, factor = axis->factor;
    if (axis->factor == 1)
        return prLowerGaussianAxis(lowering, op, (PrFilterParams){edge_clamp, axis->vertical, (int)edge},
                                   along(axis, window, axis->low, axis->high), sigma, edge, error);

    int32_t reach = (int32_t)ceil(edge / factor - 0.5);
    int32_t low = (int32_t)floor(axis->low / factor) - 1, high = (int32_t)ceil(axis->high / factor) + 1;
    PR_TRY(prLowerTent(lowering, op, along(axis, window, low - reach, high + reach), edge_clamp,
                       axis->vertical ? 1 : (float)factor, axis->vertical ? (float)factor : 1, error));
    double rest = sqrt(sigma * sigma / (factor * factor) - 1.0 / 3); /* each tent has a variance of 1/6 */
    return prLowerGaussianAxis(lowering, op, (PrFilterParams){PR_EVERYWHERE, axis->vertical, reach},
                               along(axis, window, low, high), rest, edge / factor, error);
}

static int32_t factorFor(double radius) {
    return radius <= PR_FILTER_REACH_LIMIT ? 1 : (int32_t)ceil(radius / SHRUNK_RADIUS);
}

PrStatus prLowerGaussian(PrLowering *lowering, PrLayer *layer, const double radius[2], bool edge_clamp,
                         PrError *error) {
    if (!layer->op)
        return PR_OK;
    PrRect data = layer->op->window, bounds = prBlurEdgeClamp(layer, edge_clamp);
    PrRect window =
        prRectIntersect(prRectGrow(data, (int32_t)ceil(radius[0]), (int32_t)ceil(radius[1])), bounds);
    Axis x = {false, radius[0], factorFor(radius[0]), bounds.x0, bounds.x1, window.x0, window.x1};
    Axis y = {true, radius[1], factorFor(radius[1]), bounds.y0, bounds.y1, window.y0, window.y1};
    /* Shrinking comes first, and rows are the cheaper to merge. */
    PR_TRY(blurAxis(lowering, &layer->op, y.factor > 1 ? &y : &x, error));
    PR_TRY(blurAxis(lowering, &layer->op, y.factor > 1 ? &x : &y, error));
    if (x.factor == 1 && y.factor == 1)
        return PR_OK;
    return prLowerTent(lowering, &layer->op, window, PR_EVERYWHERE, 1 / (float)x.factor, 1 / (float)y.factor,
                       error);
}
