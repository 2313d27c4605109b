/* The sharpen node. */
#include <math.h>

#include "nodes/filter/pr_gaussian.h"

typedef struct Sharpen {
    double radius[2], amount;
    bool clamp;
} Sharpen;

static const PrParam params[] = {
    {PR_FIELD(Sharpen, radius), PR_PARAM_PAIR, "3", "Of the blur, in pixels; one number, or [x, y].", 0,
     PR_BLUR_RADIUS_LIMIT},
    {PR_FIELD(Sharpen, amount), PR_PARAM_NUMBER, "1", "How much of the detail to add.", 0, INFINITY},
    {PR_FIELD(Sharpen, clamp), PR_PARAM_BOOL, "true", "Push no value below 0, and no alpha above 1."},
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Sharpen *sharpen = settings;
    if (sharpen->amount == 0)
        return PR_OK;
    PrLayer blurred = *layer;
    PR_TRY(prLowerGaussian(lowering, &blurred, sharpen->radius, true, error));
    PrUnsharpParams amount = {(float)sharpen->amount};
    PrOp op = {
        PR_OP_PIXEL,       {layer->op, blurred.op},         prOpWindow(layer->op),
        PR_PARAMS(amount), .function = PR_FUNCTION_UNSHARP, .variant = sharpen->clamp ? PR_UNSHARP_CLAMP : 0};
    return prLowerOp(lowering, &op, &layer->op, error);
}

const PrNodeTypeEntry pr_node_sharpen = {
    .name = "sharpen",
    .group = "Filters",
    .help = "An unsharp mask.",
    .notes = "Each channel becomes x + amount * (x - blur(x)), with the Gaussian of `blur`. The data window "
             "stays. In linear light, highlights get dark rims: sharpen such a plate in a log space such as "
             "`acescct`.",
    .ports = {{"in", "The picture to sharpen."}},
    .params = params,
    .settings_size = sizeof(Sharpen),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .lower = lower,
};
