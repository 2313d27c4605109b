/* The clamp node. */
#include <math.h>

#include "compile/pr_lower.h"
#include "nodes/color/pr_channels.h"

typedef struct Clamp {
    double minimum, maximum;
    bool clamp_black, clamp_white;
    int channels;
} Clamp;

static const PrParam params[] = {
    {PR_FIELD(Clamp, minimum), PR_PARAM_NUMBER, "0", "The least value."},
    {PR_FIELD(Clamp, maximum), PR_PARAM_NUMBER, "1", "The greatest value."},
    {PR_FIELD(Clamp, clamp_black), PR_PARAM_BOOL, "true", "Raise values below `minimum`."},
    {PR_FIELD(Clamp, clamp_white), PR_PARAM_BOOL, "true", "Lower values above `maximum`."},
    {PR_FIELD(Clamp, channels), PR_PARAM_CHOICE, "rgba", "The channels to clamp.",
     .choices = pr_channel_sets},
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Clamp *clamp = settings;
    if (clamp->clamp_black && clamp->clamp_white && clamp->minimum > clamp->maximum)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "minimum %g is above maximum %g", clamp->minimum,
                      clamp->maximum);
    double low[4], high[4];
    for (int c = 0; c < 4; c++) {
        bool chosen = prChannelSetHas(clamp->channels, c);
        low[c] = chosen && clamp->clamp_black ? clamp->minimum : -INFINITY;
        high[c] = chosen && clamp->clamp_white ? clamp->maximum : INFINITY;
    }
    PrClampParams limits = {prColor(low), prColor(high)};
    return prLowerPixel(lowering, layer, PR_FUNCTION_CLAMP_COLOR, limits, error);
}

const PrNodeTypeEntry pr_node_clamp = {
    .name = "clamp",
    .group = "Colour",
    .help = "Keeps values within a range.",
    .notes = "NaN stays NaN: `fix_nan` of `read` removes it. The data window stays.",
    .ports = {{"in", "The picture to clamp."}},
    .params = params,
    .settings_size = sizeof(Clamp),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .unpremultiplies = true,
    .lower = lower,
};
