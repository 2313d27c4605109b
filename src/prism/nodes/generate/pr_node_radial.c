/* The radial node. */
#include "nodes/generate/pr_generator.h"

typedef struct Radial {
    double center[2], radius[2], softness, color0[4], color1[4];
    int falloff;
    PrCanvas canvas;
} Radial;

static const PrParam params[] = {
    {PR_FIELD(Radial, center), PR_PARAM_PAIR, NULL, "By default the middle of the display window."},
    {PR_FIELD(Radial, radius), PR_PARAM_PAIR, NULL,
     "Across and down, in pixel heights. By default the largest circle that fits.", 0, 1e7},
    {PR_FIELD(Radial, softness), PR_PARAM_NUMBER, "1", "The outer share of the radius that fades.", 0, 1},
    {PR_FIELD(Radial, color0), PR_PARAM_COLOR, NULL, "The colour outside. By default transparent."},
    {PR_FIELD(Radial, color1), PR_PARAM_COLOR, "1", "The colour in the middle."},
    {PR_FIELD(Radial, falloff), PR_PARAM_CHOICE, "smooth", "`smooth` eases in and out.",
     .choices = pr_falloffs},
    PR_CANVAS_PARAMS(Radial),
    {0},
};

static const double LEAST_RADIUS = 1e-3; /* pixels; the shader divides by the radius */

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Radial *radial = settings;
    PrRect display = layer->display;
    double x = prUnlessUnset(radial->center[0], display.x1 / 2.0),
           y = prUnlessUnset(radial->center[1], display.y1 / 2.0);
    double fitting = fmin(display.x1 * layer->pixel_aspect, display.y1) / 2;
    double across = prUnlessUnset(radial->radius[0], fitting) / layer->pixel_aspect;
    double down = prUnlessUnset(radial->radius[1], fitting);
    PrRadialParams rings = {prColorOrClear(radial->color0),
                            prColor(radial->color1),
                            (float)x,
                            (float)y,
                            (float)(1 / fmax(across, LEAST_RADIUS)),
                            (float)(1 / fmax(down, LEAST_RADIUS)),
                            (float)radial->softness};
    if (fmin(across, down) < LEAST_RADIUS)
        rings.to = rings.from;
    PrOp op = {PR_OP_PIXEL,
               {NULL},
               display,
               PR_PARAMS(rings),
               .function = PR_FUNCTION_RADIAL,
               .variant = radial->falloff};
    return prCanvasDraw(lowering, &op, layer, error);
}

const PrNodeTypeEntry pr_node_radial = {
    .name = "radial",
    .group = "Generators",
    .help = "A gradient out from a point, for vignettes and soft masks.",
    .notes = "It fills the display window. Equal radii give a circle as seen, whatever the pixel aspect. The "
             "fade is never narrower than a pixel.",
    .ports = {PR_CANVAS_PORT},
    .params = params,
    .settings_size = sizeof(Radial),
    .maskable = true,
    .describe = prCanvasDescribe,
    .lower = lower,
};
