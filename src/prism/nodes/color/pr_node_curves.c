/* The curves node. */
#include "compile/pr_lower.h"
#include "graph/pr_curve.h"
#include "nodes/color/pr_channels.h"

typedef struct Curves {
    PrNumbers master, r, g, b, a;
    int interpolation, extrapolation;
} Curves;

enum { POINT_LIMIT = 64 };
enum { SMOOTH, LINEAR };
enum { GO_ON, HOLD };

static const char *const interpolations[] = {"smooth", "linear", NULL};
static const char *const extrapolations[] = {"linear", "hold", NULL};

#define POINTS .row = 2, .min_count = 4, .max_count = (size_t)2 * POINT_LIMIT

static const PrParam params[] = {
    {PR_FIELD(Curves, master), PR_PARAM_NUMBERS, NULL,
     "The curve of R, G and B: 2 to 64 points, each [input, output].", POINTS},
    {PR_FIELD(Curves, r), PR_PARAM_NUMBERS, NULL, "The curve of red, which follows `master`.", POINTS},
    {PR_FIELD(Curves, g), PR_PARAM_NUMBERS, NULL, "That of green.", POINTS},
    {PR_FIELD(Curves, b), PR_PARAM_NUMBERS, NULL, "That of blue.", POINTS},
    {PR_FIELD(Curves, a), PR_PARAM_NUMBERS, NULL, "That of alpha.", POINTS},
    {PR_FIELD(Curves, interpolation), PR_PARAM_CHOICE, "smooth", "Between the points.",
     .choices = interpolations},
    {PR_FIELD(Curves, extrapolation), PR_PARAM_CHOICE, "linear", "Beyond the first and the last point.",
     .choices = extrapolations},
    {0},
};

static double widthOf(const double *point) {
    return point[2] - point[0];
}

static double slopeOf(const double *point) {
    return (point[3] - point[1]) / widthOf(point);
}

static double tangentAt(PrNumbers points, const double *point) {
    if (point == points.items || point + 2 == points.items + points.count)
        return slopeOf(point == points.items ? point : point - 2);
    return prMonotoneSlope(widthOf(point - 2), slopeOf(point - 2), widthOf(point), slopeOf(point));
}

/* Writes a row for each point, as shaders/pixel/curves.h lays them out. */
static PrStatus tabulate(const Curves *curves, PrNumbers points, PrColor *rows, PrError *error) {
    const double *first = points.items, *last = first + points.count - 2;
    for (const double *point = first; point < last; point += 2)
        if (!(widthOf(point) > 1e-9))
            return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                          "the inputs of the points must rise, but %g follows %g", point[2], point[0]);
    bool holds = curves->extrapolation == HOLD;
    *rows++ =
        prColor((double[]){first[0], first[1], holds ? 0 : slopeOf(first), holds ? 0 : slopeOf(last - 2)});
    for (const double *point = first; point < last; point += 2) {
        double width = widthOf(point), slope = slopeOf(point);
        double start = curves->interpolation == SMOOTH ? tangentAt(points, point) : slope;
        double end = curves->interpolation == SMOOTH ? tangentAt(points, point + 2) : slope;
        *rows++ = prColor((double[]){width, start, (3 * slope - 2 * start - end) / width,
                                     (start + end - 2 * slope) / (width * width)});
    }
    return PR_OK;
}

static PrStatus apply(PrLowering *lowering, const Curves *curves, const PrNumbers points[4], const char *name,
                      PrLayer *layer, PrError *error) {
    size_t count = (points[0].count + points[1].count + points[2].count + points[3].count) / 2, used = 0;
    if (!count)
        return PR_OK;
    PrColor *rows = prArenaNew(lowering->arena, PrColor, count);
    if (!rows)
        return prOutOfMemory(error);
    PrCurvePlace places[4] = {0};
    for (int c = 0; c < 4; used += points[c++].count / 2) {
        if (!points[c].count)
            continue;
        places[c] = (PrCurvePlace){(int)used * PR_CURVES_ROW, (int)points[c].count / 2 - 1};
        if (tabulate(curves, points[c], rows + used, error) != PR_OK) {
            prErrorPrefix(error, "%s", name ? name : pr_channel_names[c]);
            return PR_ERROR_INVALID_DESCRIPTION;
        }
    }
    PrCurvesParams each = {places[0], places[1], places[2], places[3]};
    PrOp op = {PR_OP_PIXEL,
               {layer->op},
               prOpWindow(layer->op),
               PR_PARAMS(each),
               .table = {(const float *)rows, count * PR_CURVES_ROW},
               .function = PR_FUNCTION_CURVES,
               .loop_turns = count};
    return prLowerOp(lowering, &op, &layer->op, error);
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Curves *curves = settings;
    const PrNumbers master[4] = {curves->master, curves->master, curves->master};
    const PrNumbers own[4] = {curves->r, curves->g, curves->b, curves->a};
    PR_TRY(apply(lowering, curves, master, "master", layer, error));
    return apply(lowering, curves, own, NULL, layer, error);
}

const PrNodeTypeEntry pr_node_curves = {
    .name = "curves",
    .group = "Colour",
    .help = "Maps values through curves, like Nuke's ColorLookup.",
    .notes = "A smooth curve is a monotone cubic: it never overshoots its points, and leaves each end in the "
             "direction of the nearest point. A channel without a curve stays, and so does the data window.",
    .ports = {{"in", "The picture to change."}},
    .params = params,
    .settings_size = sizeof(Curves),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .unpremultiplies = true,
    .lower = lower,
};
