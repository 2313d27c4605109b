/* The defocus node. */
#include <math.h>

#include "nodes/pr_gaussian.h"
#include "nodes/pr_shrink.h"
#include "shaders/ops/disc.h"

typedef struct Defocus {
    double radius[2];
    int edge;
} Defocus;

static const PrParam params[] = {
    {PR_FIELD(Defocus, radius), PR_PARAM_PAIR, "0", "In pixel heights; one number, or [x, y] for an oval.", 0,
     PR_BLUR_RADIUS_LIMIT},
    PR_BLUR_EDGE_PARAM(Defocus),
    {0},
};

/* The area under the unit circle from 0 to x. */
static double underArc(double x) {
    return (x * sqrt(1 - x * x) + asin(x)) / 2;
}

/* The area of the unit disc in the box from its centre to (x, y), with the sign of x times y. */
static double quadrantArea(double x, double y) {
    double width = fmin(fabs(x), 1), height = fmin(fabs(y), 1),
           whole = fmin(width, sqrt(1 - height * height));
    return copysign(height * whole + underArc(width) - underArc(whole), x * y);
}

/* The share of the disc that falls on the pixel (x, y) away from its centre. */
static double shareOf(const double radius[2], int x, int y) {
    double left = (x - 0.5) / radius[0], right = (x + 0.5) / radius[0];
    double top = (y - 0.5) / radius[1], bottom = (y + 0.5) / radius[1];
    return (quadrantArea(right, bottom) - quadrantArea(left, bottom) - quadrantArea(right, top) +
            quadrantArea(left, top)) /
           M_PI;
}

/* Gives the number of floats. A column of height h weighs what its last pixel has over the one beyond. */
static size_t fillTable(const double radius[2], const PrDiscParams *disc, float *table) {
    static const double rounding = 1e-12;
    float *row = table;
    for (int h = 0; h <= disc->reach_y; h++) {
        int count = 0;
        for (int x = 0; x <= disc->reach_x; x++) {
            double weight = shareOf(radius, x, h) - shareOf(radius, x, h + 1);
            if (weight > rounding) {
                row[0] = (float)(x - count);
                row[2 + count++] = (float)(x ? weight : weight / 2); /* the middle column is taken twice */
            }
        }
        row[1] = (float)count;
        row += 2 + count;
    }
    return (size_t)(row - table);
}

static int32_t reachOf(double radius) {
    return (int32_t)ceil(radius - 0.5);
}

static PrStatus convolve(PrLowering *lowering, const PrOp **op, const double radius[2], PrRect hold,
                         PrError *error) {
    PrDiscParams disc = {hold, reachOf(radius[0]), reachOf(radius[1])};
    if (!disc.reach_x && !disc.reach_y)
        return PR_OK;
    float *table =
        prArenaNew(lowering->arena, float, (size_t)(disc.reach_x + 3) * (size_t)(disc.reach_y + 1));
    if (!table)
        return prOutOfMemory(error);
    PrRect window = prRectIntersect(prRectGrow(prOpWindow(*op), disc.reach_x, disc.reach_y), hold);
    PrOp blurred = {PR_OP_DISC, {*op}, window, PR_PARAMS(disc), {table, fillTable(radius, &disc, table)}};
    return prLowerOp(lowering, &blurred, op, error);
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrPicture *picture, PrError *error) {
    const Defocus *defocus = settings;
    if (!picture->op)
        return PR_OK;
    PrRect data = picture->op->window, hold = prBlurHold(picture, defocus->edge == PR_BLUR_EDGE_HOLD);
    double radius[2];
    int32_t factor[2], growth[2];
    for (int axis = 0; axis < 2; axis++) {
        double whole = fmax(0.5, prAlongAxis(picture, axis, defocus->radius[axis]));
        factor[axis] = (int32_t)ceil(whole / PR_DISC_REACH_LIMIT);
        radius[axis] = whole / factor[axis];
        growth[axis] = reachOf(whole) + 2 * (factor[axis] - 1);
    }
    PrRect window = prRectIntersect(prRectGrow(data, growth[0], growth[1]), hold);
    if (factor[0] * factor[1] > 1) { /* the tents would take a NaN past the radius */
        PrOp finite = {PR_OP_PIXEL, {picture->op}, data, .function = PR_FUNCTION_FIX_NAN};
        PR_TRY(prLowerOp(lowering, &finite, &picture->op, error));
    }
    PR_TRY(prLowerShrink(lowering, &picture->op, &hold, factor, error));
    PR_TRY(convolve(lowering, &picture->op, radius, hold, error));
    return prLowerEnlarge(lowering, &picture->op, window, factor, error);
}

const PrNodeTypeEntry pr_node_defocus = {
    .name = "defocus",
    .group = "Filters",
    .help = "Blurs with a disc, as a lens out of focus does.",
    .notes = "Each pixel weighs as much as the disc covers of it, so a radius up to 0.5 changes nothing. The "
             "disc is round as seen, whatever the pixel aspect. Above a radius of 32 it is made at a smaller "
             "size and costs no more: its rim then fades over about a tenth of the radius, and non-finite "
             "values count as 0. The data window and `edge` are as for `blur`.",
    .ports = {{"in", "The picture to defocus."}},
    .params = params,
    .settings_size = sizeof(Defocus),
    .maskable = true,
    .lower = lower,
};
