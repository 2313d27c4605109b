/* The depth_defocus node. */
#include "nodes/filter/pr_depth_slices.h"
#include "nodes/filter/pr_gaussian.h"
#include "shaders/gather/circle_of_confusion.h"

typedef struct DepthDefocus {
    double focus, radius, near_limit;
    int blades;
    double rotate, squeeze;
    const char *depth_layer;
    bool inverse;
    int edge;
} DepthDefocus;

enum { PORT_IN, PORT_DEPTH };
enum { RADIUS_LIMIT = 1000, STRETCH_LIMIT = 16 };

static const PrParam params[] = {
    {PR_FIELD(DepthDefocus, focus), PR_PARAM_NUMBER, "1", "The distance from the camera that is sharp.", 1e-6,
     1e12},
    {PR_FIELD(DepthDefocus, radius), PR_PARAM_NUMBER, "10",
     "The blur of the farthest things, in pixel heights.", 0, RADIUS_LIMIT},
    {PR_FIELD(DepthDefocus, near_limit), PR_PARAM_NUMBER, NULL,
     "The most blur in front of the focus; by default `radius`.", 0, RADIUS_LIMIT},
    {PR_FIELD(DepthDefocus, blades), PR_PARAM_INTEGER, "0",
     "From 3 on, highlights are polygons with so many sides.", 0, 16},
    {PR_FIELD(DepthDefocus, rotate), PR_PARAM_NUMBER, "0",
     "Turns the blades, in degrees anticlockwise. At 0, a far highlight has a corner at its top.", -1e6, 1e6},
    {PR_FIELD(DepthDefocus, squeeze), PR_PARAM_NUMBER, "1",
     "How many times taller than wide a highlight looks, as with an anamorphic lens.", 0.25, 4},
    {PR_FIELD(DepthDefocus, depth_layer), PR_PARAM_TEXT, NULL,
     "The layer or channel that holds depth; by default `depth`."},
    {PR_FIELD(DepthDefocus, inverse), PR_PARAM_BOOL, "false",
     "The layer holds 1 / distance, as Nuke's does."},
    PR_BLUR_EDGE_PARAM(DepthDefocus),
    {0},
};

/* Asks for the picture and then its depth, and leaves the depth's channel in `state`. */
static PrStatus need(PrLowering *lowering, const void *settings, PrError *error) {
    const DepthDefocus *defocus = settings;
    const PrInput *main = lowering->main_input, *apart = prLowerInputOn(lowering, PORT_DEPTH);
    const PrInput *input = apart ? apart : main;
    int *channel = lowering->state = prArenaNew(lowering->arena, int, 1);
    if (!channel)
        return prOutOfMemory(error);
    const char *name = defocus->depth_layer ? defocus->depth_layer : "depth";
    size_t index = 0;
    if (!apart || defocus->depth_layer || prPictureAnswersTo(input->picture, name))
        PR_TRY(prBlameKey("depth_layer", prPictureFindChannel(input->picture, name, &index, channel, error),
                          error));
    PR_TRY(prLowerNeed(lowering, main, prLowerSameLayer(lowering, main), error));
    return prLowerNeed(lowering, input, prPictureLayerAt(input->picture, index), error);
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const DepthDefocus *defocus = settings;
    prLowerWarnOfAspects(lowering);
    /* Circles are measured along the axis on which they cover more pixels. */
    double stretch = PR_CLAMP(layer->pixel_aspect * defocus->squeeze, 1.0 / STRETCH_LIMIT, STRETCH_LIMIT);
    double unit = fmin(stretch, 1), near = isnan(defocus->near_limit) ? defocus->radius : defocus->near_limit;
    PrDepthOfField field = {.near_radius = near / unit,
                            .far_radius = defocus->radius / unit,
                            {defocus->blades, defocus->rotate * M_PI / 180, {stretch / unit, 1 / unit}}};
    double largest = fmax(field.near_radius, field.far_radius);
    if (!layer->op || defocus->radius == 0 || largest <= 0.5)
        return PR_OK;
    PrRect window = prRectGrow(layer->op->window, prDepthOfFieldReach(&field.aperture, largest, 0),
                               prDepthOfFieldReach(&field.aperture, largest, 1));
    window = prRectIntersect(window, prBlurEdgeClamp(layer, defocus->edge == PR_BLUR_EDGE_HOLD));
    PrCircleParams lens = {*(const int *)lowering->state, defocus->inverse, (float)defocus->focus,
                           (float)field.far_radius, (float)field.near_radius};
    PrOp circles = {PR_OP_GATHER,
                    {lowering->needs[1].layer.op},
                    window,
                    PR_PARAMS(lens),
                    .gather = {PR_GATHER_CIRCLE_OF_CONFUSION, {{window, 1, 1}}, 5},
                    .coarse = true};
    PR_TRY(prLowerOp(lowering, &circles, &field.circles, error));
    return prLowerDepthOfField(lowering, &field, &layer->op, error);
}

const PrNodeTypeEntry pr_node_depth_defocus = {
    .name = "depth_defocus",
    .group = "Filters",
    .help = "Depth of field, from a render's depth.",
    .notes =
        "As through a thin lens, a point at the distance z becomes a disc of radius * |1 - focus / z|. A "
        "depth "
        "of 0 means that nothing is there, and counts as the farthest. Sharp things get no halo from what is "
        "behind them, and blurred ones spread over it. What they uncover was never rendered, and is guessed "
        "from its surroundings: for the best edge, defocus a foreground apart and put it over. Use a depth "
        "that is not anti-aliased. Discs above a radius of 3 are made at a smaller size, so their rim is a "
        "little soft. Non-finite colours count as 0. The data window and `edge` are as for `blur`.",
    .ports = {[PORT_IN] = {"in", "The picture, with its depth layer."},
              [PORT_DEPTH] = {"depth",
                              "Where to find the depth instead: in its depth layer, or else in its red.",
                              .optional = true}},
    .params = params,
    .settings_size = sizeof(DepthDefocus),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .need = need,
    .lower = lower,
};
