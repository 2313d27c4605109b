/* The shape node. */
#include "nodes/generate/pr_figure.h"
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

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Shape *shape = settings;
    PrFigure figure = {.box = {0, 0, layer->display.x1, layer->display.y1},
                       .points = shape->points,
                       .corner_radius = shape->corner_radius,
                       .feather = shape->feather,
                       .color = prColor(shape->color)};
    PR_TRY(chooseKind(lowering, shape, &figure.kind, error));
    if (shape->points.count || shape->box.count)
        findBounds(shape->points.count ? shape->points : shape->box, figure.box);
    return prLowerFigure(lowering, &figure, layer, error);
}

const PrNodeTypeEntry pr_node_shape = {
    .name = "shape",
    .group = "Generators",
    .help = "A filled rectangle, ellipse or polygon, with a smooth edge.",
    .notes =
        "Without a feather, each pixel is covered by exactly the shape's area in it. A feather fades with "
        "the "
        "distance from the outline, and lies half inside it and half outside. Where a polygon crosses "
        "itself, parts "
        "covered twice are empty. The data window is the shape's own, and may reach past the display window.",
    .ports = {PR_CANVAS_PORT},
    .params = params,
    .settings_size = sizeof(Shape),
    .maskable = true,
    .describe = prCanvasDescribe,
    .lower = lower,
};
