/* The glow node. */
#include "nodes/filter/pr_light.h"

typedef struct Glow {
    double radius, intensity, threshold, tint[4];
    int layers;
    bool effect_only;
} Glow;

static const PrParam params[] = {
    {PR_FIELD(Glow, radius), PR_PARAM_NUMBER, "80", "Of the widest layer, in pixel heights.", 0,
     PR_BLUR_RADIUS_LIMIT},
    {PR_FIELD(Glow, intensity), PR_PARAM_NUMBER, "1", "Scales the added light.", 0, INFINITY},
    {PR_FIELD(Glow, threshold), PR_PARAM_NUMBER, "0.5", "Only light above this glows.", 0, INFINITY},
    {PR_FIELD(Glow, tint), PR_PARAM_COLOR, "1 1 1 1", "Multiplies the added light."},
    {PR_FIELD(Glow, layers), PR_PARAM_INTEGER, "3", "More give a brighter core; 1 is a plain blur.", 1, 8},
    {PR_FIELD(Glow, effect_only), PR_PARAM_BOOL, "false", "Give the added light alone, with no alpha."},
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Glow *glow = settings;
    PrLayer light = *layer;
    PR_TRY(prLowerSpread(lowering, &light, (PrSpread){glow->radius, glow->layers, glow->threshold}, error));
    return prLowerAddLight(lowering, layer, light.op, glow->tint, glow->intensity,
                           glow->effect_only ? PR_LIGHT_ALONE : 0, error);
}

const PrNodeTypeEntry pr_node_glow = {
    .name = "glow",
    .group = "Filters",
    .help = "Adds a halo around highlights.",
    .notes =
        "A pixel whose largest colour channel m is above the threshold gives off (m - threshold) / m of "
        "its colour; negative and non-finite values give off nothing. That light is blurred by the mean "
        "of `layers` Gaussians, with sigmas of radius / 3, radius / 6 and so on, each within 4% of its "
        "peak, and is added. Alpha stays. The data window grows by 1.5 radii, and stops as that of `blur` "
        "does.",
    .ports = {{"in", "The picture to make glow."}},
    .params = params,
    .settings_size = sizeof(Glow),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .lower = lower,
};
