/* The depth_merge node. */
#include <math.h>

#include "compile/pr_lower.h"
#include "nodes/color/pr_channels.h"

typedef struct DepthMerge {
    int depth_channel;
    bool inverse;
    double softness;
} DepthMerge;

enum { PORT_B, PORT_A, PORT_B_DEPTH, PORT_A_DEPTH };

static const PrParam params[] = {
    {PR_FIELD(DepthMerge, depth_channel), PR_PARAM_CHOICE, "r", "The channel that holds depth.",
     .choices = pr_channel_names},
    {PR_FIELD(DepthMerge, inverse), PR_PARAM_BOOL, "false", "Larger values are nearer, as in Nuke's 1/z."},
    {PR_FIELD(DepthMerge, softness), PR_PARAM_NUMBER, "0", "The range of depth across which the order fades.",
     0, INFINITY},
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const DepthMerge *merge = settings;
    prLowerWarnOfAspects(lowering);
    const PrOp *a = prLowerInput(lowering, PORT_A)->op, *b = layer->op;
    PrRect window = prRectUnion(prOpWindow(a), prOpWindow(b));
    PrDepthParams depth = {merge->depth_channel, merge->inverse, (float)merge->softness};
    PrOp order = {PR_OP_PIXEL,
                  {prLowerInput(lowering, PORT_A_DEPTH)->op, prLowerInput(lowering, PORT_B_DEPTH)->op},
                  window,
                  PR_PARAMS(depth),
                  .function = PR_FUNCTION_DEPTH_ORDER};
    PrOp under = {PR_OP_PIXEL, {a, b}, window, .function = PR_FUNCTION_BLEND, .variant = PR_BLEND_UNDER};
    PrOp over = {PR_OP_PIXEL, {a, b}, window, .function = PR_FUNCTION_BLEND, .variant = PR_BLEND_OVER};
    PrMixParams amount = {.scale = 1};
    PrOp fade = {PR_OP_PIXEL, {NULL}, window, PR_PARAMS(amount), .function = PR_FUNCTION_MIX};
    PR_TRY(prLowerOp(lowering, &under, &fade.inputs[0], error));
    PR_TRY(prLowerOp(lowering, &over, &fade.inputs[1], error));
    PR_TRY(prLowerOp(lowering, &order, &fade.inputs[2], error));
    return prLowerOp(lowering, &fade, &layer->op, error);
}

const PrNodeTypeEntry pr_node_depth_merge = {
    .name = "depth_merge",
    .group = "Merging",
    .help = "Puts the nearer of two pictures over the other, pixel by pixel.",
    .notes =
        "Take each depth with a `layer` node's `pick: depth`. A depth of 0 means that nothing is there, and "
        "counts as the "
        "farthest. At equal depths `a` is in front. The display window, the metadata and the other "
        "layers come from `b`.",
    .ports = {[PORT_B] = {"b", "One picture."},
              [PORT_A] = {"a", "The other."},
              [PORT_B_DEPTH] = {"b_depth", "The depth of `b`."},
              [PORT_A_DEPTH] = {"a_depth", "The depth of `a`."}},
    .params = params,
    .settings_size = sizeof(DepthMerge),
    .maskable = true,
    .lower = lower,
};
