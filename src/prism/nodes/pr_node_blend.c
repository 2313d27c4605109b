/* The blend node. */
#include "core/pr_lower.h"
#include "shaders/push_constants.h"

typedef struct Blend {
    int mode, alpha, bbox;
} Blend;

enum { PORT_B, PORT_A };
enum { BBOX_UNION, BBOX_INTERSECTION, BBOX_A, BBOX_B };

/* In the order of PR_BLEND_ and PR_BLEND_ALPHA_. */
static const char *const modes[] = {"over", "under", "add", NULL};
static const char *const alphas[] = {"formula", "a", "b", "union", NULL};
static const char *const bboxes[] = {"union", "intersection", "a", "b", NULL};

static const PrParam params[] = {
    {PR_FIELD(Blend, mode), PR_PARAM_CHOICE, "over", "The formula.", .choices = modes},
    {PR_FIELD(Blend, alpha), PR_PARAM_CHOICE, "formula", "The result's alpha; `union` is a + b - ab.",
     .choices = alphas},
    {PR_FIELD(Blend, bbox), PR_PARAM_CHOICE, "union", "The result's data window.", .choices = bboxes},
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrPicture *picture, PrError *error) {
    const Blend *blend = settings;
    const PrOp *a = prLowerInput(lowering, PORT_A)->op, *b = picture->op;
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
    return prLowerOp(lowering, &op, &picture->op, error);
}

const PrNodeTypeEntry pr_node_blend = {
    .name = "blend",
    .group = "Merging",
    .help = "Puts A together with B.",
    .notes =
        "A and B are the colours, a and b their alphas. `over` is A + B(1 - a), `under` A(1 - b) + B and "
        "`add` A + B. The display window and the metadata come from `b`.",
    .ports = {[PORT_B] = {"b", "The picture behind."}, [PORT_A] = {"a", "The picture in front."}},
    .params = params,
    .settings_size = sizeof(Blend),
    .maskable = true,
    .shader = {PR_SHADER_TYPE_FRAGMENT, "blend.frag", sizeof(PrBlendPushConstants)},
    .lower = lower,
};
