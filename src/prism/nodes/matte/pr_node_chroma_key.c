/* The chroma_key node. */
#include <math.h>

#include "compile/pr_lower.h"
#include "nodes/color/pr_channels.h"
#include "nodes/matte/pr_screen.h"

typedef struct ChromaKey {
    double screen[4], gain, balance, clip_black, clip_white, replace[4];
    int matte_channel, output;
} ChromaKey;

enum { PORT_IN, PORT_INSIDE, PORT_OUTSIDE, PORT_CLEAN_PLATE };

static const PrParam params[] = {
    {PR_FIELD(ChromaKey, screen), PR_PARAM_COLOR, NULL,
     "The screen's colour in the picture, in linear light. It is required, unless there is a `clean_plate`."},
    {PR_FIELD(ChromaKey, gain), PR_PARAM_NUMBER, "1", "Above 1 takes more for screen, and thins edges.", 0,
     100},
    {PR_FIELD(ChromaKey, balance), PR_PARAM_NUMBER, "0.5",
     "Compare the screen's channel with the smaller (0) or the larger (1) of the others.", 0, 1},
    {PR_FIELD(ChromaKey, clip_black), PR_PARAM_NUMBER, "0", "The matte up to this is clear.", 0, 1},
    {PR_FIELD(ChromaKey, clip_white), PR_PARAM_NUMBER, "1", "The matte from this on is solid.", 0, 1},
    {PR_FIELD(ChromaKey, replace), PR_PARAM_COLOR, "0.5",
     "What stands in for the screen where the matte is made denser, times the screen's luminance."},
    {PR_FIELD(ChromaKey, matte_channel), PR_PARAM_CHOICE, "a",
     "The channel of `inside` and `outside` to use.", .choices = pr_channel_names},
    PR_KEY_OUTPUT_PARAM(ChromaKey),
    {0},
};

static const PrOp *opOn(const PrLowering *lowering, size_t port) {
    const PrLayer *layer = prLowerInput(lowering, port);
    return layer ? layer->op : NULL;
}

static PrStatus keyByColor(PrLowering *lowering, const ChromaKey *key, PrChromaKeyParams matte, PrOp op,
                           const PrOp **keyed, PrError *error) {
    if (isnan(key->screen[0]))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "'screen' is missing");
    PrScreen screen;
    PR_TRY(prScreenOf(key->screen, key->balance, &screen, error));
    const double *color = key->screen, *weights = prLuminanceWeights(0);
    double luminance = color[0] * weights[0] + color[1] * weights[1] + color[2] * weights[2], replacement[4];
    for (int c = 0; c < 4; c++)
        replacement[c] = key->replace[c] * luminance;
    matte.screen = prColor(color);
    matte.replacement = prColor(replacement);
    matte.primary = screen.primary;
    matte.scale = (float)(key->gain / screen.excess);
    op.inputs[1] = opOn(lowering, PORT_INSIDE);
    op.inputs[2] = opOn(lowering, PORT_OUTSIDE);
    op.function = PR_FUNCTION_CHROMA_KEY;
    op.params = &matte;
    return prLowerOp(lowering, &op, keyed, error);
}

static PrStatus keyByPlate(PrLowering *lowering, const ChromaKey *key, PrChromaKeyParams matte, PrOp op,
                           const PrOp **keyed, PrError *error) {
    const PrOp *inside = opOn(lowering, PORT_INSIDE), *outside = opOn(lowering, PORT_OUTSIDE);
    const double *weights = prLuminanceWeights(0);
    PrColor unused = {0};
    PrOp mattes = {PR_OP_PIXEL,
                   {inside, outside},
                   prRectUnion(prOpWindow(inside), prOpWindow(outside)),
                   PR_PARAMS(unused),
                   .function = PR_FUNCTION_SHUFFLE,
                   .variant = key->matte_channel | (4 + key->matte_channel) << 4};
    PR_TRY(prLowerOp(lowering, &mattes, &op.inputs[2], error));
    matte.screen = (PrColor){(float)weights[0], (float)weights[1], (float)weights[2]};
    matte.replacement = prColor(key->replace);
    matte.scale = (float)key->gain;
    op.inputs[1] = opOn(lowering, PORT_CLEAN_PLATE);
    op.function = PR_FUNCTION_PLATE_KEY;
    op.params = &matte;
    return prLowerOp(lowering, &op, keyed, error);
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const ChromaKey *key = settings;
    if (key->clip_black >= key->clip_white)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "clip_black %g is not below clip_white %g",
                      key->clip_black, key->clip_white);
    PrChromaKeyParams matte = {.balance = (float)key->balance,
                               .clip_black = (float)key->clip_black,
                               .clip_white = (float)key->clip_white,
                               .matte_channel = key->matte_channel};
    PrOp op = {PR_OP_PIXEL, {layer->op}, prOpWindow(layer->op), PR_PARAMS(matte), .variant = key->output};
    bool has_plate = prLowerInput(lowering, PORT_CLEAN_PLATE);
    return (has_plate ? keyByPlate : keyByColor)(lowering, key, matte, op, &layer->op, error);
}

const PrNodeTypeEntry pr_node_chroma_key = {
    .name = "chroma_key",
    .group = "Mattes",
    .help = "Takes a green, blue or red screen out, ready for `over`.",
    .notes = "A colour-difference key, with Keylight's controls. A colour's excess is by how much the "
             "screen's channel exceeds the `balance` of the other two. The share of screen in a pixel is "
             "gain * its excess / the screen's; that much of `screen` is subtracted, so hair, blur and "
             "shadows lose their tint, and the rest is the matte. Raise `clip_black` until an uneven screen "
             "is clear, and lower `clip_white` until the subject is solid. A `balance` near 1 keeps yellow "
             "and cyan solid. The input's own alpha is kept. A key against a `clean_plate` needs little or "
             "no `clip_black`, and so keeps fine hair before an uneven screen.",
    .ports = {[PORT_IN] = {"in", "The picture with the screen."},
              [PORT_INSIDE] = {"inside", "A core matte: where to stay solid.", .optional = true},
              [PORT_OUTSIDE] = {"outside", "A garbage matte: what to remove. It wins over `inside`.",
                                .optional = true},
              [PORT_CLEAN_PLATE] = {"clean_plate",
                                    "The screen alone, filmed or from a `clean_plate` node. Each of its "
                                    "pixels takes the place of `screen`.",
                                    .optional = true, .added = true}},
    .params = params,
    .settings_size = sizeof(ChromaKey),
    .maskable = true,
    .lower = lower,
};
