/* The colorspace node. */
#include "nodes/color/pr_color_convert.h"

typedef struct Colorspace {
    const char *from, *to;
} Colorspace;

static const PrParam params[] = {
    {PR_FIELD(Colorspace, from), PR_PARAM_TEXT, NULL, "The space of the input. Default: the working space."},
    {PR_FIELD(Colorspace, to), PR_PARAM_TEXT, NULL, "The space of the result. Default: the working space."},
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Colorspace *colorspace = settings;
    return prLowerConvert(lowering, colorspace->from, colorspace->to, layer, error);
}

const PrNodeTypeEntry pr_node_colorspace = {
    .name = "colorspace",
    .group = "Colour",
    .help = "Converts from one colour space to another.",
    .notes = "A space is built in, or is a name, alias or role of the OpenColorIO config: see "
             "[Colour](color.md). Alpha and the data window stay.",
    .ports = {{"in", "The picture to convert."}},
    .params = params,
    .settings_size = sizeof(Colorspace),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .unpremultiplies = true,
    .converts_color = true,
    .describe = prDescribeConversion,
    .lower = lower,
};
