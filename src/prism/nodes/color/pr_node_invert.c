/* The invert node. */
#include "compile/pr_lower.h"
#include "nodes/color/pr_channels.h"

typedef struct Invert {
    int channels;
} Invert;

static const PrParam params[] = {
    {PR_FIELD(Invert, channels), PR_PARAM_CHOICE, "rgba", "The channels to invert.",
     .choices = pr_channel_sets},
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Invert *invert = settings;
    double slope[4], offset[4];
    for (int c = 0; c < 4; c++) {
        offset[c] = prChannelSetHas(invert->channels, c);
        slope[c] = 1 - 2 * offset[c];
    }
    PrGradeParams line = {.slope = prColor(slope), .offset = prColor(offset), .power = {1, 1, 1, 1}};
    PrOp op = {PR_OP_PIXEL,
               {layer->op},
               prRectUnion(prOpWindow(layer->op), layer->display),
               PR_PARAMS(line),
               .function = PR_FUNCTION_GRADE,
               .variant = PR_GRADE_ALPHA};
    return prLowerOp(lowering, &op, &layer->op, error);
}

const PrNodeTypeEntry pr_node_invert = {
    .name = "invert",
    .group = "Colour",
    .help = "Takes each value from 1.",
    .notes = "As in Nuke, alpha is inverted too unless `channels` says otherwise. The data window grows to "
             "hold the display window, so an inverted matte is 1 all around. For the negative of an element, "
             "use `channels: rgb` and `unpremult: true`.",
    .ports = {{"in", "The picture to invert."}},
    .params = params,
    .settings_size = sizeof(Invert),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .unpremultiplies = true,
    .lower = lower,
};
