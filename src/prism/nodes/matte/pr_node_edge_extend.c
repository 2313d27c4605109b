/* The edge_extend node. */
#include "nodes/matte/pr_fill.h"

typedef struct EdgeExtend {
    double radius, threshold, erode;
    bool premultiplied;
} EdgeExtend;

/* The alphas over which a pixel fades from core to edge, as a share of the threshold. */
static const double FADE = 0.05;

static const PrParam params[] = {
    {PR_FIELD(EdgeExtend, radius), PR_PARAM_NUMBER, "10",
     "How far the core's colour reaches, in pixel heights.", 0, 2000},
    {PR_FIELD(EdgeExtend, threshold), PR_PARAM_NUMBER, "0.99", "The alpha from which a pixel is core.", 0.001,
     1},
    {PR_FIELD(EdgeExtend, erode), PR_PARAM_NUMBER, "1",
     "Shrinks the core, to take the colour from further in.", 0, 1000},
    {PR_FIELD(EdgeExtend, premultiplied), PR_PARAM_BOOL, "true",
     "If the input is not, neither is the result, and the colour also goes where there is no alpha."},
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const EdgeExtend *extend = settings;
    PrRect data = prOpWindow(layer->op), window = data;
    if (!extend->premultiplied)
        window = prRectIntersect(prLayerBounds(layer), prRectGrow(data, prFillReach(layer, extend->radius, 0),
                                                                  prFillReach(layer, extend->radius, 1)));
    PrCoreParams core = {(float)(extend->threshold * (1 - FADE)), (float)extend->threshold};
    PrOp matte = {PR_OP_PIXEL, {layer->op}, data, PR_PARAMS(core), .function = PR_FUNCTION_CORE_MATTE};
    PrFill fill = {NULL, extend->erode, extend->radius, !extend->premultiplied, window};
    PR_TRY(prLowerOp(lowering, &matte, &fill.matte, error));
    PrOp extended = {PR_OP_PIXEL,
                     {layer->op},
                     window,
                     .function = PR_FUNCTION_EXTENDED_EDGE,
                     .variant = fill.straight ? PR_FILL_STRAIGHT : 0};
    PR_TRY(prLowerFill(lowering, layer, fill, &extended.inputs[1], error));
    return prLowerOp(lowering, &extended, &layer->op, error);
}

const PrNodeTypeEntry pr_node_edge_extend = {
    .name = "edge_extend",
    .group = "Mattes",
    .help = "Pushes the colour of a subject's solid core out into its edge, against dark, bright or green "
            "fringes.",
    .notes = "Alpha stays. Pixels outside the core get a mean of the nearest core. Beyond `radius` that "
             "fades back "
             "to their own colour, so loose hair keeps it.",
    .ports = {{"in", "The keyed or cut-out picture."}},
    .params = params,
    .settings_size = sizeof(EdgeExtend),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .lower = lower,
};
