/* The premult and unpremult nodes. */
#include "compile/pr_lower.h"

static PrStatus multiply(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    (void)settings;
    PrOp op = {PR_OP_PIXEL, {layer->op}, prOpWindow(layer->op), .function = PR_FUNCTION_PREMULT};
    return prLowerOp(lowering, &op, &layer->op, error);
}

static PrStatus divide(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    (void)settings;
    PrOp op = {PR_OP_PIXEL, {layer->op}, prOpWindow(layer->op), .function = PR_FUNCTION_UNPREMULT};
    return prLowerOp(lowering, &op, &layer->op, error);
}

const PrNodeTypeEntry pr_node_premult = {
    .name = "premult",
    .group = "Colour",
    .help = "Multiplies the colours by alpha.",
    .ports = {{"in", "A picture whose colours are not premultiplied."}},
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .lower = multiply,
};

const PrNodeTypeEntry pr_node_unpremult = {
    .name = "unpremult",
    .group = "Colour",
    .help = "Divides the colours by alpha.",
    .notes = "A pixel with alpha 0 stays as it is, and `premult` then blackens it. A colour node's own "
             "`unpremult: true` keeps such glows.",
    .ports = {{"in", "A premultiplied picture."}},
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .lower = divide,
};
