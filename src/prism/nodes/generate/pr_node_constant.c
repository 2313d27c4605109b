/* The constant node. */
#include "nodes/generate/pr_generator.h"

typedef struct Constant {
    double color[4];
    PrCanvas canvas;
} Constant;

static const PrParam params[] = {
    {PR_FIELD(Constant, color), PR_PARAM_COLOR, "0 0 0 1", "The colour, premultiplied."},
    PR_CANVAS_PARAMS(Constant),
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Constant *constant = settings;
    PrColor color = prColor(constant->color);
    PrOp op = {PR_OP_PIXEL, {NULL}, layer->display, PR_PARAMS(color), .function = PR_FUNCTION_CONSTANT};
    return prCanvasDraw(lowering, &op, layer, error);
}

const PrNodeTypeEntry pr_node_constant = {
    .name = "constant",
    .group = "Generators",
    .help = "Fills the display window with one colour.",
    .notes = "It is opaque unless the colour has a fourth component.",
    .ports = {PR_CANVAS_PORT},
    .params = params,
    .settings_size = sizeof(Constant),
    .maskable = true,
    .describe = prCanvasDescribe,
    .lower = lower,
};
