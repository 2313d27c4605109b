/* The luma_key node. */
#include <math.h>

#include "compile/pr_lower.h"
#include "nodes/color/pr_channels.h"

typedef struct LumaKey {
    PrNumbers range;
    bool invert;
    int luminance, output;
} LumaKey;

static const PrParam params[] = {
    {PR_FIELD(LumaKey, range), PR_PARAM_NUMBERS, "0 1",
     "The luminances between which the matte rises to 1; and, if there are four, falls again.", .row = 2,
     .min_count = 2, .max_count = 4},
    {PR_FIELD(LumaKey, invert), PR_PARAM_BOOL, "false", "Use one minus the matte."},
    PR_LUMINANCE_PARAM(LumaKey),
    PR_KEY_OUTPUT_PARAM(LumaKey),
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const LumaKey *key = settings;
    double range[4] = {0, 0, INFINITY, INFINITY};
    for (size_t i = 0; i < key->range.count; i++) {
        range[i] = key->range.items[i];
        if (i > 0 && range[i] < range[i - 1])
            return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                          "range: the numbers must not fall, but %g follows %g", range[i], range[i - 1]);
    }
    const double *weights = prLuminanceWeights(key->luminance);
    PrLumaKeyParams matte = {{(float)weights[0], (float)weights[1], (float)weights[2]},
                             (float)range[0],
                             (float)range[1],
                             (float)range[2],
                             (float)range[3],
                             key->invert};
    PrOp op = {PR_OP_PIXEL,
               {layer->op},
               prOpWindow(layer->op),
               PR_PARAMS(matte),
               .function = PR_FUNCTION_LUMA_KEY,
               .variant = key->output};
    return prLowerOp(lowering, &op, &layer->op, error);
}

const PrNodeTypeEntry pr_node_luma_key = {
    .name = "luma_key",
    .group = "Mattes",
    .help = "Makes a matte from brightness.",
    .notes = "By default all four channels are multiplied by the matte, ready for `over`; Nuke's Keyer does "
             "what `output: alpha` does. The data window stays.",
    .ports = {{"in", "The picture to key."}},
    .params = params,
    .settings_size = sizeof(LumaKey),
    .maskable = true,
    .lower = lower,
};
