/* A sharp figure covers each pixel by its area, and a feathered one by the distance from its outline. */
#include "nodes/generate/pr_figure.h"

#include <stdlib.h>

#include "nodes/generate/pr_boundary.h"
#include "nodes/generate/pr_generator.h"

/* A quarter of an ellipse becomes chords, which stray from it by at most CHORD_ERROR pixels unless it is
 * over 13,000 pixels high or wide. */
enum { FEWEST_CHORDS = 96, MOST_CHORDS = 4096 };
static const double CHORD_ERROR = 1.0 / 4096;

/* A figure that is thinner than this, in pixel heights, is not drawn. */
static const double LEAST_THICKNESS = 2e-4;

/* The shorter side of its box, in pixel heights. */
static double boxThickness(const PrFigure *figure, double aspect) {
    return fmin((figure->box[2] - figure->box[0]) * aspect, figure->box[3] - figure->box[1]);
}

static double cornerRadius(const PrFigure *figure, double aspect) {
    return fmin(figure->corner_radius, boxThickness(figure, aspect) / 2);
}

/* Goes round a box whose corners are quarters of an ellipse with these radii. */
static PrStatus roundedBox(const double box[4], double across, double down, PrArena *arena,
                           PrNumbers *corners, PrError *error) {
    double needed = ceil(M_PI / 2 * sqrt(fmax(across, down) / (8 * CHORD_ERROR)));
    size_t chords = down > 0 ? (size_t)PR_CLAMP(needed, FEWEST_CHORDS, MOST_CHORDS) : 0;
    size_t count = (chords + 1) * 4 * 2;
    double *numbers = prArenaNew(arena, double, count);
    if (!numbers)
        return prOutOfMemory(error);
    *corners = (PrNumbers){numbers, count};
    for (int quarter = 0; quarter < 4; quarter++) { /* clockwise from the top left */
        bool left = quarter == 0 || quarter == 3, top = quarter < 2;
        for (size_t i = 0; i <= chords; i++) {
            double angle = M_PI / 2 * (double)(quarter % 2 ? chords - i : i) / (double)PR_MAX(chords, 1);
            double x = across * (1 - cos(angle)), y = down * (1 - sin(angle));
            *numbers++ = left ? box[0] + x : box[2] - x;
            *numbers++ = top ? box[1] + y : box[3] - y;
        }
    }
    return PR_OK;
}

static PrStatus addSharp(PrLowering *lowering, const PrFigure *figure, double aspect, PrRect window,
                         const PrOp **added, PrError *error) {
    const double *box = figure->box, radius = cornerRadius(figure, aspect);
    PrNumbers corners = figure->points;
    if (figure->kind == PR_SHAPE_ELLIPSE)
        PR_TRY(
            roundedBox(box, (box[2] - box[0]) / 2, (box[3] - box[1]) / 2, lowering->arena, &corners, error));
    else if (figure->kind == PR_SHAPE_RECTANGLE)
        PR_TRY(roundedBox(box, radius / aspect, radius, lowering->arena, &corners, error));
    PrAreaParams params = {figure->color};
    PrOp op = {PR_OP_PIXEL, {NULL}, window, PR_PARAMS(params), .function = PR_FUNCTION_AREA};
    PrSegments boundary = {0};
    PrStatus status = prBoundaryAdd(corners.items, corners.count / 2, PR_FILL_ODD, &boundary, error);
    if (status == PR_OK)
        status = prBandsFill(boundary, 0, lowering->arena, &params.bands, &op, error);
    free(boundary.items);
    return status == PR_OK ? prLowerOp(lowering, &op, added, error) : status;
}

/* The least distance between two parallels to a side that have the polygon between them, or `most`. */
static double polygonThickness(PrSegments sides, double most) {
    for (const PrSegment *side = sides.items; side < sides.items + sides.count; side++) {
        double run = side->x1 - side->x0, rise = side->y1 - side->y0, length = hypot(run, rise);
        double low = 0, high = 0;
        for (size_t i = 0; i < 2 * sides.count && high - low < most * length; i++) {
            const PrSegment *other = &sides.items[i / 2];
            double across = run * ((i % 2 ? other->y1 : other->y0) - side->y0) -
                            rise * ((i % 2 ? other->x1 : other->x0) - side->x0);
            low = fmin(low, across);
            high = fmax(high, across);
        }
        most = length > 0 ? fmin(most, (high - low) / length) : most;
    }
    return most;
}

static PrStatus listSides(PrNumbers points, PrArena *arena, PrShapeParams *params, PrOp *op, PrError *error) {
    PrSegments sides = {prArenaNew(arena, PrSegment, points.count / 2), points.count / 2};
    if (!sides.items)
        return prOutOfMemory(error);
    for (size_t i = 0; i < sides.count; i++) {
        PrSegment side = prSegmentBetween(points.items + 2 * i, points.items + 2 * ((i + 1) % sides.count));
        side.x0 = (side.x0 - params->x) * params->pixel_aspect;
        side.x1 = (side.x1 - params->x) * params->pixel_aspect;
        side.weight = 1 / fmax(pow(side.x1 - side.x0, 2) + pow(side.y1 - side.y0, 2), 1e-12);
        sides.items[i] = side;
    }
    /* Any thickness beyond the width of the soft edge gives the same pixels. */
    double edge_width = fmax(params->pixel_aspect, 1) + params->feather;
    params->thickness = (float)polygonThickness(sides, fmin(params->thickness, edge_width));
    return prBandsFill(sides, edge_width / 2, arena, &params->bands, op, error);
}

static PrStatus addFeathered(PrLowering *lowering, const PrFigure *figure, double aspect, PrRect window,
                             const PrOp **added, PrError *error) {
    const double *box = figure->box;
    PrShapeParams params = {figure->color,
                            .x = (float)((box[0] + box[2]) / 2),
                            .y = (float)((box[1] + box[3]) / 2),
                            .half_width = (float)((box[2] - box[0]) / 2 * aspect),
                            .half_height = (float)((box[3] - box[1]) / 2),
                            .thickness = (float)boxThickness(figure, aspect),
                            .corner_radius = (float)cornerRadius(figure, aspect),
                            .feather = (float)figure->feather,
                            .pixel_aspect = (float)aspect};
    PrOp op = {PR_OP_PIXEL,
               {NULL},
               window,
               PR_PARAMS(params),
               .function = PR_FUNCTION_SHAPE,
               .variant = figure->kind};
    if (figure->kind == PR_SHAPE_POLYGON)
        PR_TRY(listSides(figure->points, lowering->arena, &params, &op, error));
    return prLowerOp(lowering, &op, added, error);
}

static int32_t coordinate(double value) {
    return (int32_t)PR_CLAMP(value, -PR_COORDINATE_LIMIT, PR_COORDINATE_LIMIT);
}

/* A feather under a pixel fades from the one way of drawing to the other, so that it can grow from 0 without
 * a jump. */
PrStatus prLowerFigure(PrLowering *lowering, const PrFigure *figure, PrLayer *layer, PrError *error) {
    const double *box = figure->box, aspect = layer->pixel_aspect, margin = figure->feather / 2;
    PrRect window = prRect(coordinate(floor(box[0] - margin / aspect)), coordinate(floor(box[1] - margin)),
                           coordinate(ceil(box[2] + margin / aspect)), coordinate(ceil(box[3] + margin)));
    if (!(boxThickness(figure, aspect) > LEAST_THICKNESS) || prRectEmpty(window))
        return PR_OK;
    const PrOp *sharp = NULL, *feathered = NULL;
    if (figure->feather < 1)
        PR_TRY(addSharp(lowering, figure, aspect, window, &sharp, error));
    if (figure->feather > 0)
        PR_TRY(addFeathered(lowering, figure, aspect, window, &feathered, error));
    if (!sharp || !feathered)
        return prCanvasPut(lowering, sharp ? sharp : feathered, layer, error);
    PrMixParams amount = {.offset = (float)figure->feather};
    PrOp between = {PR_OP_PIXEL, {sharp, feathered}, window, PR_PARAMS(amount), .function = PR_FUNCTION_MIX};
    return prCanvasDraw(lowering, &between, layer, error);
}
