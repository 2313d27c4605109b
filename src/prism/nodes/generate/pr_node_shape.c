/* The shape node. */
#include "nodes/generate/pr_generator.h"

typedef struct Shape {
    int shape;
    PrNumbers box, points;
    double corner_radius, feather, color[4];
    PrCanvas canvas;
} Shape;

/* In the order of PR_SHAPE_. */
static const char *const shapes[] = {"rectangle", "ellipse", "polygon", NULL};

static const PrParam params[] = {
    {PR_FIELD(Shape, shape), PR_PARAM_CHOICE, "rectangle", "What to draw; `polygon` if there are `points`.",
     .choices = shapes},
    {PR_FIELD(Shape, box), PR_PARAM_NUMBERS, NULL,
     "[left, top, right, bottom] of a rectangle or an ellipse. By default the display window.", -1e6, 1e6,
     .min_count = 4, .max_count = 4},
    {PR_FIELD(Shape, points), PR_PARAM_NUMBERS, NULL,
     "The corners of a polygon, each as [x, y]; 3 to 1000 of them.", -1e6, 1e6, .row = 2, .min_count = 6,
     .max_count = 2000},
    {PR_FIELD(Shape, corner_radius), PR_PARAM_NUMBER, "0", "Rounds a rectangle's corners, in pixel heights.",
     0, 1e6},
    {PR_FIELD(Shape, feather), PR_PARAM_NUMBER, "0", "The width of the soft edge, in pixel heights.", 0, 1e5},
    {PR_FIELD(Shape, color), PR_PARAM_COLOR, "1", "The colour, premultiplied."},
    PR_CANVAS_PARAMS(Shape),
    {0},
};

static PrStatus chooseKind(const PrLowering *lowering, const Shape *shape, int *kind, PrError *error) {
    bool stated = prParamIsSet(&lowering->node->values, "shape");
    *kind = !stated && shape->points.count ? PR_SHAPE_POLYGON : shape->shape;
    bool polygon = *kind == PR_SHAPE_POLYGON;
    if (polygon && !shape->points.count)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a polygon needs 'points'");
    if (polygon ? shape->box.count : shape->points.count)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "the shape '%s' takes no '%s'", shapes[*kind],
                      polygon ? "box" : "points");
    return PR_OK;
}

static void findBounds(PrNumbers corners, double box[4]) {
    box[0] = box[1] = INFINITY;
    box[2] = box[3] = -INFINITY;
    for (size_t i = 0; i < corners.count; i++) {
        box[i % 2] = fmin(box[i % 2], corners.items[i]);
        box[i % 2 + 2] = fmax(box[i % 2 + 2], corners.items[i]);
    }
}

static PrStatus listSides(PrNumbers points, PrShapeParams *outline, PrArena *arena, PrTable *table,
                          PrError *error) {
    size_t count = points.count / 2;
    float *side = prArenaNew(arena, float, count *PR_SHAPE_SIDE_NUMBERS);
    if (!side)
        return prOutOfMemory(error);
    *table = (PrTable){side, count * PR_SHAPE_SIDE_NUMBERS};
    outline->side_count = (int)count;
    for (size_t i = 0; i < count; i++, side += PR_SHAPE_SIDE_NUMBERS) {
        for (size_t end = 0; end < 2; end++) {
            const double *point = points.items + (i + end) % count * 2;
            side[2 * end] = (float)((point[0] - outline->x) * outline->pixel_aspect);
            side[2 * end + 1] = (float)(point[1] - outline->y);
        }
        side[4] = (float)(1 / fmax(pow(side[2] - side[0], 2) + pow(side[3] - side[1], 2), 1e-12));
    }
    return PR_OK;
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Shape *shape = settings;
    int kind;
    PR_TRY(chooseKind(lowering, shape, &kind, error));
    double box[4] = {0, 0, layer->display.x1, layer->display.y1};
    if (shape->points.count || shape->box.count)
        findBounds(shape->points.count ? shape->points : shape->box, box);
    PrShapeParams outline = {prColor(shape->color), .corner_radius = (float)shape->corner_radius,
                             .feather = (float)shape->feather};
    PrOp op = prCanvasShape(layer, box, kind, &outline);
    if (kind == PR_SHAPE_POLYGON)
        PR_TRY(listSides(shape->points, &outline, lowering->arena, &op.table, error));
    return prCanvasDraw(lowering, &op, layer, error);
}

const PrNodeTypeEntry pr_node_shape = {
    .name = "shape",
    .group = "Generators",
    .help = "A filled rectangle, ellipse or polygon, with a smooth edge.",
    .notes =
        "The feather lies half inside the outline and half outside. Where a polygon crosses itself, parts "
        "covered twice are empty. The data window is the shape's own, and may reach past the display window.",
    .ports = {PR_CANVAS_PORT},
    .params = params,
    .settings_size = sizeof(Shape),
    .maskable = true,
    .describe = prCanvasDescribe,
    .lower = lower,
};
