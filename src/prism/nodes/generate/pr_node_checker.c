/* The checker node. */
#include "nodes/generate/pr_generator.h"

typedef struct Checker {
    double boxsize[2], offset[2], color0[4], color1[4];
    PrCanvas canvas;
} Checker;

static const PrParam params[] = {
    {PR_FIELD(Checker, boxsize), PR_PARAM_PAIR, "64", "The width and height of a square, in pixel heights.",
     0.01, 1e5},
    {PR_FIELD(Checker, offset), PR_PARAM_PAIR, "0", "The top left corner of a square of `color0`."},
    {PR_FIELD(Checker, color0), PR_PARAM_COLOR, "0.1 0.1 0.1 1", "The colour of half the squares."},
    {PR_FIELD(Checker, color1), PR_PARAM_COLOR, "0.5 0.5 0.5 1", "That of the others."},
    PR_CANVAS_PARAMS(Checker),
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Checker *checker = settings;
    double width = checker->boxsize[0] / layer->pixel_aspect, height = checker->boxsize[1];
    PrCheckerParams squares = {prColor(checker->color0),
                               prColor(checker->color1),
                               (float)fmod(checker->offset[0], 2 * width),
                               (float)fmod(checker->offset[1], 2 * height),
                               (float)width,
                               (float)height};
    PrOp op = {PR_OP_PIXEL, {NULL}, layer->display, PR_PARAMS(squares), .function = PR_FUNCTION_CHECKER};
    return prCanvasDraw(lowering, &op, layer, error);
}

const PrNodeTypeEntry pr_node_checker = {
    .name = "checker",
    .group = "Generators",
    .help = "A board of squares in two colours.",
    .notes = "It fills the display window. A pixel that an edge crosses gets each colour by its area.",
    .ports = {PR_CANVAS_PORT},
    .params = params,
    .settings_size = sizeof(Checker),
    .maskable = true,
    .describe = prCanvasDescribe,
    .lower = lower,
};
