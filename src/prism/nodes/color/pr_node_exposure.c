/* The exposure node. */
#include <math.h>

#include "compile/pr_lower.h"

typedef struct Exposure {
    double stops[4];
} Exposure;

static const PrParam params[] = {
    {PR_FIELD(Exposure, stops), PR_PARAM_COLOR, "0 0 0 0", "Each stop doubles the light.", -100, 100},
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const double *stops = ((const Exposure *)settings)->stops;
    const double gains[4] = {exp2(stops[0]), exp2(stops[1]), exp2(stops[2]), exp2(stops[3])};
    PrGradeParams line = {.slope = prColor(gains), .power = {1, 1, 1, 1}};
    PrOp op = {PR_OP_PIXEL,
               {layer->op},
               prOpWindow(layer->op),
               PR_PARAMS(line),
               .function = PR_FUNCTION_GRADE,
               .variant = PR_GRADE_ALPHA};
    return prLowerOp(lowering, &op, &layer->op, error);
}

const PrNodeTypeEntry pr_node_exposure = {
    .name = "exposure",
    .group = "Colour",
    .help = "Brightens or darkens by stops.",
    .notes = "Each channel is multiplied by 2^stops. Alpha changes only by a fourth component.",
    .ports = {{"in", "The picture to change."}},
    .params = params,
    .settings_size = sizeof(Exposure),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .unpremultiplies = true,
    .lower = lower,
};
