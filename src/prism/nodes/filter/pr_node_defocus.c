/* The defocus node. */
#include <math.h>

#include "nodes/filter/pr_gaussian.h"
#include "nodes/geometry/pr_shrink.h"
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

/* A share of the disc below this is an error of rounding. */
static const double ROUNDING = 1e-12;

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

/* The disc is a sum of centred columns of every height. A column's weight is how much more of the disc falls
 * on its last pixel than on the pixel beyond. */
static float columnWeight(const double radius[2], int x, int height) {
    double weight = height < 0 ? 0 : shareOf(radius, x, height) - shareOf(radius, x, height + 1);
    return weight < ROUNDING ? 0 : (float)(x ? weight : weight / 2); /* the middle one is taken twice */
}

/* Gives the number of floats. Each offset's heights are taken in threes from its tallest down, so that no
 * chord reaches past the disc. */
static size_t listChords(const double radius[2], const PrDiscParams *disc, float *table) {
    int tallest[PR_DISC_REACH_LIMIT + 1] = {0};
    for (int x = 0; x <= disc->reach_x; x++)
        while (shareOf(radius, x, tallest[x] + 1) >= ROUNDING)
            tallest[x]++;
    float *chord = table;
    for (int height = 0; height <= disc->reach_y; height++) {
        for (int x = 0; x <= disc->reach_x; x++) {
            if (height > tallest[x] || (tallest[x] - height) % 3)
                continue;
            float *weights = chord + PR_CHORD_WEIGHTS;
            chord[PR_CHORD_HEIGHT] = (float)height;
            chord[PR_CHORD_OFFSET] = (float)x;
            for (int i = 0; i < 3; i++)
                weights[i] = columnWeight(radius, x, height - i);
            chord += weights[0] + weights[1] + weights[2] > 0 ? PR_CHORD_SIZE : 0;
        }
    }
    return (size_t)(chord - table);
}

static int32_t reachOf(double radius) {
    return (int32_t)ceil(radius - 0.5);
}

static PrStatus convolve(PrLowering *lowering, const PrOp **op, const double radius[2], PrRect edge_clamp,
                         PrError *error) {
    PrDiscParams disc = {edge_clamp, reachOf(radius[0]), reachOf(radius[1])};
    if (!disc.reach_x && !disc.reach_y)
        return PR_OK;
    size_t most = (size_t)(disc.reach_x + 1) * (size_t)(disc.reach_y / 3 + 1);
    float *table = prArenaNew(lowering->arena, float, most *PR_CHORD_SIZE);
    if (!table)
        return prOutOfMemory(error);
    PrRect window = prRectIntersect(prRectGrow(prOpWindow(*op), disc.reach_x, disc.reach_y), edge_clamp);
    PrOp blurred = {PR_OP_DISC, {*op}, window, PR_PARAMS(disc), {table, listChords(radius, &disc, table)}};
    return prLowerOp(lowering, &blurred, op, error);
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Defocus *defocus = settings;
    if (!layer->op)
        return PR_OK;
    PrRect data = layer->op->window, edge_clamp = prBlurEdgeClamp(layer, defocus->edge == PR_BLUR_EDGE_HOLD);
    double radius[2];
    int32_t factor[2], growth[2];
    for (int axis = 0; axis < 2; axis++) {
        double whole = fmax(0.5, prAlongAxis(layer, axis, defocus->radius[axis]));
        factor[axis] = (int32_t)ceil(whole / PR_DISC_REACH_LIMIT);
        radius[axis] = whole / factor[axis];
        growth[axis] = reachOf(whole) + 2 * (factor[axis] - 1);
    }
    PrRect window = prRectIntersect(prRectGrow(data, growth[0], growth[1]), edge_clamp);
    if (factor[0] * factor[1] > 1) { /* or shrinking would spread a NaN past the radius */
        PrOp finite = {PR_OP_PIXEL, {layer->op}, data, .function = PR_FUNCTION_FIX_NAN};
        PR_TRY(prLowerOp(lowering, &finite, &layer->op, error));
    }
    PR_TRY(prLowerShrink(lowering, &layer->op, &edge_clamp, factor, error));
    PR_TRY(convolve(lowering, &layer->op, radius, edge_clamp, error));
    return prLowerEnlarge(lowering, &layer->op, window, factor, error);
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
    .changes = PR_CHANGES_CHOSEN,
    .lower = lower,
};
