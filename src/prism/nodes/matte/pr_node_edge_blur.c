/* The edge_blur node. */
#include "nodes/color/pr_channels.h"
#include "nodes/filter/pr_gaussian.h"

typedef struct EdgeBlur {
    double radius, width;
    int matte_channel, output;
} EdgeBlur;

enum { PORT_IN, PORT_MATTE };
enum { OUTPUT_PICTURE, OUTPUT_EDGE };

static const PrParam params[] = {
    {PR_FIELD(EdgeBlur, radius), PR_PARAM_NUMBER, "3", "Of the blur, as for `blur`, but in pixel heights.", 0,
     PR_BLUR_RADIUS_LIMIT},
    {PR_FIELD(EdgeBlur, width), PR_PARAM_NUMBER, NULL,
     "How far to each side of the edge the blur has faded out; by default 1.5 times `radius`.", 0,
     PR_BLUR_RADIUS_LIMIT},
    {PR_FIELD(EdgeBlur, matte_channel), PR_PARAM_CHOICE, "a", "The channel whose edge it is.",
     .choices = pr_channel_names},
    {PR_FIELD(EdgeBlur, output), PR_PARAM_CHOICE, "picture",
     "The result, or the matte of the edge in every channel.",
     .choices = (const char *const[]){"picture", "edge", NULL}},
    {0},
};

static PrStatus blurBy(PrLowering *lowering, PrLayer *layer, double radius, PrError *error) {
    return prLowerGaussian(lowering, layer, (double[]){prAlongAxis(layer, 0, radius), radius}, true, error);
}

/* The variance is a small difference of the moments, so those are kept as floats. */
static PrStatus findEdge(PrLowering *lowering, const EdgeBlur *blur, PrLayer *matte, PrError *error) {
    PrEdgeParams of = {blur->matte_channel};
    PrOp moments = {PR_OP_PIXEL,
                    {matte->op},
                    prOpWindow(matte->op),
                    PR_PARAMS(of),
                    .function = PR_FUNCTION_MATTE_MOMENTS,
                    .precise = true};
    PR_TRY(prLowerOp(lowering, &moments, &matte->op, error));
    PR_TRY(blurBy(lowering, matte, isnan(blur->width) ? 1.5 * blur->radius : blur->width, error));
    PrOp edge = {
        PR_OP_PIXEL, {matte->op}, prOpWindow(matte->op), .function = PR_FUNCTION_EDGE_MATTE, .coarse = true};
    return prLowerOp(lowering, &edge, &matte->op, error);
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const EdgeBlur *blur = settings;
    const PrLayer *apart = prLowerInput(lowering, PORT_MATTE);
    PrLayer edge = apart ? *apart : *layer, blurred = *layer;
    prLowerWarnOfAspects(lowering);
    PR_TRY(findEdge(lowering, blur, &edge, error));
    if (blur->output == OUTPUT_EDGE) {
        layer->op = edge.op;
        return PR_OK;
    }
    PR_TRY(blurBy(lowering, &blurred, blur->radius, error));
    PrMixParams by_edge = {.scale = 1};
    PrOp mix = {PR_OP_PIXEL,
                {layer->op, blurred.op, edge.op},
                prOpWindow(blurred.op),
                PR_PARAMS(by_edge),
                .function = PR_FUNCTION_MIX};
    return prLowerOp(lowering, &mix, &layer->op, error);
}

const PrNodeTypeEntry pr_node_edge_blur = {
    .name = "edge_blur",
    .group = "Mattes",
    .help = "Blurs only along the edge of a matte, to seat an element in its background.",
    .notes =
        "Use it on the merged picture, with the element as `matte`, or on the element alone. An edge is "
        "where the "
        "matte changes, so evenly transparent parts stay sharp. The frame's border is no edge, and the data "
        "window grows as for `blur`.",
    .ports = {[PORT_IN] = {"in", "The picture to soften."},
              [PORT_MATTE] = {"matte", "Whose edge to follow; by default that of `in`.", .optional = true}},
    .params = params,
    .settings_size = sizeof(EdgeBlur),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .lower = lower,
};
