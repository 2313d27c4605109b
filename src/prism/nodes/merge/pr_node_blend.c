/* The blend node. */
#include "compile/pr_lower.h"
#include "shaders/push_constants.h"

typedef struct Blend {
    int mode, alpha, bbox;
} Blend;

enum { PORT_B, PORT_A };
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
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Blend *blend = settings;
    const PrOp *a = prLowerInput(lowering, PORT_A)->op, *b = layer->op;
    const PrRect windows[] = {
        [BBOX_UNION] = prRectUnion(prOpWindow(a), prOpWindow(b)),
        [BBOX_INTERSECTION] = prRectIntersect(prOpWindow(a), prOpWindow(b)),
        [BBOX_A] = prOpWindow(a),
        [BBOX_B] = prOpWindow(b),
    };
    PrOp op = {PR_OP_PIXEL,
               {a, b},
               windows[blend->bbox],
               .function = PR_FUNCTION_BLEND,
               .variant = blend->mode + blend->alpha * PR_BLEND_ALPHA_STEP};
    return prLowerOp(lowering, &op, &layer->op, error);
}

const PrNodeTypeEntry pr_node_blend = {
    .name = "blend",
    .group = "Merging",
    .help = "Puts A together with B.",
    .notes = "A and B are the colours, a and b their alphas. `subtract` and `divide` have Nuke's order, "
             "which is the reverse of Photoshop's. The display window and the metadata come from `b`.\n\n"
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
    .lower = lower,
};
