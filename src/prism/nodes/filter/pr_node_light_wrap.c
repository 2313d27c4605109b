/* The light_wrap node. */
#include "nodes/filter/pr_light.h"

typedef struct LightWrap {
    double radius, intensity, threshold, tint[4];
    bool effect_only;
} LightWrap;

enum { PORT_A, PORT_B };

static const PrParam params[] = {
    {PR_FIELD(LightWrap, radius), PR_PARAM_NUMBER, "20", "How far in the light creeps, in pixel heights.", 0,
     PR_BLUR_RADIUS_LIMIT},
    {PR_FIELD(LightWrap, intensity), PR_PARAM_NUMBER, "1", "Scales the added light.", 0, INFINITY},
    {PR_FIELD(LightWrap, threshold), PR_PARAM_NUMBER, "0", "Only light above this wraps.", 0, INFINITY},
    {PR_FIELD(LightWrap, tint), PR_PARAM_COLOR, "1 1 1 1", "Multiplies the added light."},
    {PR_FIELD(LightWrap, effect_only), PR_PARAM_BOOL, "false", "Give the added light alone, with no alpha."},
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const LightWrap *wrap = settings;
    PrLayer light = *prLowerInput(lowering, PORT_B);
    PR_TRY(prLowerSpread(lowering, &light, (PrSpread){wrap->radius, 1, wrap->threshold, layer->op}, error));
    return prLowerAddLight(lowering, layer, light.op, wrap->tint, wrap->intensity,
                           PR_LIGHT_INSIDE | (wrap->effect_only ? PR_LIGHT_ALONE : 0), error);
}

const PrNodeTypeEntry pr_node_light_wrap = {
    .name = "light_wrap",
    .group = "Filters",
    .help = "Lets a background's light creep over the edges of an element.",
    .notes = "The result is A + a * blur(B * (1 - a)) * intensity * tint, with A's alpha and windows: put it "
             "over B afterwards. The threshold and the blur are those of a `glow` with one layer.",
    .ports = {[PORT_A] = {"a", "The element in front."}, [PORT_B] = {"b", "The background."}},
    .params = params,
    .settings_size = sizeof(LightWrap),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .lower = lower,
};
