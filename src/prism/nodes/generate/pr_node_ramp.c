/* The ramp node. */
#include "nodes/generate/pr_generator.h"

typedef struct Ramp {
    double p0[2], p1[2], color0[4], color1[4];
    int falloff;
    PrCanvas canvas;
} Ramp;

static const PrParam params[] = {
    {PR_FIELD(Ramp, p0), PR_PARAM_PAIR, "0 0", "Where the ramp starts."},
    {PR_FIELD(Ramp, p1), PR_PARAM_PAIR, NULL,
     "Where it ends. By default level with `p0`, at the right edge."},
    {PR_FIELD(Ramp, color0), PR_PARAM_COLOR, NULL, "The colour at `p0` and before. By default transparent."},
    {PR_FIELD(Ramp, color1), PR_PARAM_COLOR, "1", "The colour at `p1` and beyond."},
    {PR_FIELD(Ramp, falloff), PR_PARAM_CHOICE, "linear", "`smooth` eases in and out.",
     .choices = pr_falloffs},
    PR_CANVAS_PARAMS(Ramp),
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Ramp *ramp = settings;
    double run = (prUnlessUnset(ramp->p1[0], layer->display.x1) - ramp->p0[0]) * layer->pixel_aspect;
    double rise = prUnlessUnset(ramp->p1[1], ramp->p0[1]) - ramp->p0[1];
    double squared = fmax(run * run + rise * rise, 1e-12);
    PrRampParams line = {prColorOrClear(ramp->color0),
                         prColor(ramp->color1),
                         (float)ramp->p0[0],
                         (float)ramp->p0[1],
                         (float)(run * layer->pixel_aspect / squared),
                         (float)(rise / squared)};
    PrOp op = {PR_OP_PIXEL,
               {NULL},
               layer->display,
               PR_PARAMS(line),
               .function = PR_FUNCTION_RAMP,
               .variant = ramp->falloff};
    return prCanvasDraw(lowering, &op, layer, error);
}

const PrNodeTypeEntry pr_node_ramp = {
    .name = "ramp",
    .group = "Generators",
    .help = "A gradient between two points.",
    .notes = "It fills the display window, in bands square to the line between the points as seen. Where the "
             "points meet, all is `color0`.",
    .ports = {PR_CANVAS_PORT},
    .params = params,
    .settings_size = sizeof(Ramp),
    .maskable = true,
    .describe = prCanvasDescribe,
    .lower = lower,
};
