/* The blend node. */
#include "compile/pr_lower.h"
#include "shaders/push_constants.h"

typedef struct Blend {
    int mode, alpha, bbox;
    PrTexts also_merge;
} Blend;

enum { PORT_B, PORT_A, MAIN_NEEDS };
enum { BBOX_UNION, BBOX_INTERSECTION, BBOX_A, BBOX_B };

/* In the order of PR_BLEND_ and PR_BLEND_ALPHA_. */
static const char *const modes[] = {"over",          "under",         "add",     "subtract", "multiply",
                                    "divide",        "screen",        "overlay", "min",      "max",
                                    "difference",    "average",       "in",      "out",      "atop",
                                    "xor",           "mask",          "stencil", "matte",    "copy",
                                    "disjoint_over", "conjoint_over", NULL};
static const char *const alphas[] = {"formula", "a", "b", "union", NULL};
static const char *const bboxes[] = {"union", "intersection", "a", "b", NULL};

static const PrParam params[] = {
    {PR_FIELD(Blend, mode), PR_PARAM_CHOICE, "over", "The formula.", .choices = modes},
    {PR_FIELD(Blend, alpha), PR_PARAM_CHOICE, "formula", "The result's alpha; `union` is a + b - ab.",
     .choices = alphas},
    {PR_FIELD(Blend, bbox), PR_PARAM_CHOICE, "union", "The result's data window.", .choices = bboxes},
    {PR_FIELD(Blend, also_merge), PR_PARAM_TEXTS, NULL,
     "Other layers of either input to merge too: names, patterns or `all`.", .min_count = 1, .added = true},
    {0},
};

/* Leaves a flag for each layer of the result in `state`: whether it is merged, or else is B's. */
static PrStatus describe(PrLowering *lowering, const void *settings, PrPicture *picture, PrError *error) {
    const Blend *blend = settings;
    prLowerWarnOfAspects(lowering);
    prPictureRecolor(picture);
    if (!blend->also_merge.count)
        return PR_OK;
    size_t of_b = prPictureLayerCount(picture);
    bool *merged;
    PR_TRY(prPictureUnite(picture, prLowerInputOn(lowering, PORT_A)->picture, lowering->arena, error));
    PR_TRY(prBlameKey("also_merge",
                      prPictureChoose(picture, blend->also_merge, false, lowering->arena, &merged, error),
                      error));
    bool *stays = prArenaCopy(lowering->arena, merged, prPictureLayerCount(picture) * sizeof *merged);
    if (!stays)
        return prOutOfMemory(error);
    for (size_t i = 0; i < prPictureLayerCount(picture); i++) {
        stays[i] |= i < of_b;
        merged[i] |= i >= of_b; /* of the layers that A alone has, only merged ones stay */
    }
    lowering->state = merged;
    return prPictureFilter(picture, stays, lowering->arena, error);
}

/* For a layer besides the main one, the third and fourth needs are the main layers of B and A, where their
 * alphas count. */
static PrStatus need(PrLowering *lowering, const void *settings, PrError *error) {
    (void)settings;
    const PrInput *b = lowering->main_input, *a = prLowerInputOn(lowering, PORT_A);
    const PrLayerDesc *of_b = prLowerSameLayer(lowering, b), *of_a = prLowerSameLayer(lowering, a);
    const bool *merged = lowering->state;
    bool main = prLoweringIsOfMain(lowering);
    if (!main && !(merged && merged[prPictureIndexOf(lowering->picture, lowering->desc)]))
        return prLowerPass(lowering, b, of_b, error);
    PR_TRY(prLowerNeed(lowering, b, of_b, error));
    PR_TRY(prLowerNeed(lowering, a, of_a, error));
    if (main)
        return PR_OK;
    PR_TRY(prLowerNeed(lowering, b, of_b ? NULL : &b->picture->main, error));
    return prLowerNeed(lowering, a, of_a && !prLoweringIsOfData(lowering) ? NULL : &a->picture->main, error);
}

/* An input that lacks a layer is black in it, but still covers what lies behind. */
static PrStatus sideOf(PrLowering *lowering, size_t port, const PrOp **op, PrError *error) {
    PrLayer layer = lowering->needs[port].layer;
    if (!lowering->needs[port].desc && !prLoweringIsOfData(lowering)) {
        layer = lowering->needs[MAIN_NEEDS + port].layer;
        PR_TRY(prLowerPick(lowering, &layer, (PrPickParams){PR_PICK_ZERO, PR_PICK_ZERO, PR_PICK_ZERO, 3},
                           error));
    }
    *op = layer.op;
    return PR_OK;
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Blend *blend = settings;
    const PrOp *a, *b;
    PR_TRY(sideOf(lowering, PORT_A, &a, error));
    PR_TRY(sideOf(lowering, PORT_B, &b, error));
    const PrRect windows[] = {
        [BBOX_UNION] = prRectUnion(prOpWindow(a), prOpWindow(b)),
        [BBOX_INTERSECTION] = prRectIntersect(prOpWindow(a), prOpWindow(b)),
        [BBOX_A] = prOpWindow(a),
        [BBOX_B] = prOpWindow(b),
    };
    if (prLoweringIsOfData(lowering)) {
        PrMixParams by_alpha = {.scale = 1, .mask_channel = 3};
        PrOp either = {PR_OP_PIXEL,
                       {b, a, lowering->needs[MAIN_NEEDS + PORT_A].layer.op},
                       windows[blend->bbox],
                       PR_PARAMS(by_alpha),
                       .function = PR_FUNCTION_MIX,
                       .variant = PR_MIX_EITHER};
        return prLowerOp(lowering, &either, &layer->op, error);
    }
    PrOp op = {PR_OP_PIXEL,
               {a, b},
               windows[blend->bbox],
               .function = PR_FUNCTION_BLEND,
               .variant = blend->mode + blend->alpha * PR_BLEND_ALPHA_UNIT};
    return prLowerOp(lowering, &op, &layer->op, error);
}

const PrNodeTypeEntry pr_node_blend = {
    .name = "blend",
    .group = "Merging",
    .help = "Puts A together with B.",
    .notes = "A and B are the colours, a and b their alphas. `subtract` and `divide` have Nuke's order, "
             "which is the reverse of Photoshop's. The display window, the metadata and the other layers "
             "come from `b`, as in Nuke; [Layers](layers.md#merges) has `also_merge`.\n\n"
             "| Mode | Result |\n|---|---|\n"
             "| `over` | A + B(1 - a) |\n"
             "| `under` | A(1 - b) + B |\n"
             "| `add` | A + B |\n"
             "| `subtract` | A - B |\n"
             "| `multiply` | AB; A where both are negative |\n"
             "| `divide` | A / B; 0 where B is 0 or both are negative |\n"
             "| `screen` | A + B - AB; the larger where either is above 1 |\n"
             "| `overlay` | `multiply` of A and 2B up to B = 0.5, then `screen` of A and 2B - 1 |\n"
             "| `min`, `max` | the smaller, the larger |\n"
             "| `difference` | abs(A - B) |\n"
             "| `average` | (A + B) / 2 |\n"
             "| `in` | Ab |\n"
             "| `out` | A(1 - b) |\n"
             "| `atop` | Ab + B(1 - a) |\n"
             "| `xor` | A(1 - b) + B(1 - a) |\n"
             "| `mask` | Ba |\n"
             "| `stencil` | B(1 - a) |\n"
             "| `matte` | Aa + B(1 - a), for an A that is not premultiplied; `alpha: union` suits it |\n"
             "| `copy` | A |\n"
             "| `disjoint_over` | A + B min((1 - a) / b, 1); `over` where b is 0 |\n"
             "| `conjoint_over` | A + B max(1 - a / b, 0); `over` where b is 0 |",
    .ports = {[PORT_B] = {"b", "The picture behind."}, [PORT_A] = {"a", "The picture in front."}},
    .params = params,
    .settings_size = sizeof(Blend),
    .maskable = true,
    .shader = {PR_SHADER_TYPE_FRAGMENT, "blend.frag", sizeof(PrBlendPushConstants), "blend"},
    .changes = PR_CHANGES_ALL,
    .describe = describe,
    .need = need,
    .lower = lower,
};
