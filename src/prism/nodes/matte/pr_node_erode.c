/* The erode and dilate nodes. */
#include "nodes/filter/pr_gaussian.h"
#include "nodes/matte/pr_extreme.h"

typedef struct Erode {
    double radius[2];
    int channels, edge;
} Erode;

enum { CHANNELS_RGBA, CHANNELS_ALPHA };

static const char *const channel_sets[] = {"rgba", "alpha", NULL};

static const PrParam params[] = {
    {PR_FIELD(Erode, radius), PR_PARAM_PAIR, "1",
     "In pixel heights; one number, or [x, y]. A negative one does the opposite.", -PR_BLUR_RADIUS_LIMIT,
     PR_BLUR_RADIUS_LIMIT},
    {PR_FIELD(Erode, channels), PR_PARAM_CHOICE, "rgba", "Which channels change.", .choices = channel_sets},
    PR_BLUR_EDGE_PARAM(Erode),
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Erode *erode = settings;
    const PrOp *input = layer->op;
    PrRect edge_clamp = prBlurEdgeClamp(layer, erode->edge == PR_BLUR_EDGE_HOLD);
    double sign = lowering->node->type == PR_NODE_TYPE_DILATE ? 1 : -1;
    for (int axis = 0; axis < 2; axis++)
        PR_TRY(prLowerExtreme(lowering, &layer->op, edge_clamp, axis,
                              sign * prAlongAxis(layer, axis, erode->radius[axis]), error));
    if (erode->channels == CHANNELS_RGBA)
        return PR_OK;
    PrOp merged = {PR_OP_PIXEL,
                   {input, layer->op},
                   prOpWindow(layer->op),
                   .function = PR_FUNCTION_BLEND,
                   .variant = PR_BLEND_COPY + PR_BLEND_ALPHA_B * PR_BLEND_ALPHA_UNIT};
    return prLowerOp(lowering, &merged, &layer->op, error);
}

const PrNodeTypeEntry pr_node_erode = {
    .name = "erode",
    .group = "Mattes",
    .help = "Shrinks a matte: each value becomes the least around it.",
    .notes =
        "The neighbourhood is a box that reaches `radius` to each side, and is square as seen, whatever the "
        "pixel aspect. A fraction fades between two whole radii, along x and then along y. NaNs are left "
        "out. The data window stays. With `edge: hold`, a matte does not come away from the frame's edge.",
    .ports = {{"in", "The matte or picture."}},
    .params = params,
    .settings_size = sizeof(Erode),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .lower = lower,
};

const PrNodeTypeEntry pr_node_dilate = {
    .name = "dilate",
    .group = "Mattes",
    .help = "Grows a matte: each value becomes the greatest around it.",
    .notes = "The neighbourhood is that of `erode`. The data window and `edge` are as for `blur`.",
    .ports = {{"in", "The matte or picture."}},
    .params = params,
    .settings_size = sizeof(Erode),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .lower = lower,
};
