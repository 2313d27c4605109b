/* The chroma_key node. */
#include <math.h>

#include "compile/pr_lower.h"
#include "nodes/color/pr_channels.h"

typedef struct ChromaKey {
    double screen[4], gain, balance, clip_black, clip_white, replace[4];
    int matte_channel, output;
} ChromaKey;

enum { PORT_IN, PORT_INSIDE, PORT_OUTSIDE };

static const PrParam params[] = {
    {PR_FIELD(ChromaKey, screen), PR_PARAM_COLOR, NULL,
     "The screen's colour in the picture, in linear light.", .required = true},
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

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const ChromaKey *key = settings;
    const double *screen = key->screen, *weights = prLuminanceWeights(0);
    int primary = screen[1] >= fmax(screen[0], screen[2]) ? 1 : screen[2] >= screen[0] ? 2 : 0;
    double one = screen[(primary + 1) % 3], other = screen[(primary + 2) % 3];
    double excess =
        screen[primary] - (fmin(one, other) * (1 - key->balance) + fmax(one, other) * key->balance);
    if (!(excess > 1e-6))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "screen: no channel of [%g, %g, %g] stands out; for a grey screen, use luma_key",
                      screen[0], screen[1], screen[2]);
    if (key->clip_black >= key->clip_white)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "clip_black %g is not below clip_white %g",
                      key->clip_black, key->clip_white);
    double luminance = screen[0] * weights[0] + screen[1] * weights[1] + screen[2] * weights[2],
           replacement[4];
    for (int c = 0; c < 4; c++)
        replacement[c] = key->replace[c] * luminance;
    PrChromaKeyParams matte = {prColor(screen),        prColor(replacement),        primary,
                               (float)key->balance,    (float)(key->gain / excess), (float)key->clip_black,
                               (float)key->clip_white, key->matte_channel};
    PrOp op = {PR_OP_PIXEL,
               {layer->op, opOn(lowering, PORT_INSIDE), opOn(lowering, PORT_OUTSIDE)},
               prOpWindow(layer->op),
               PR_PARAMS(matte),
               .function = PR_FUNCTION_CHROMA_KEY,
               .variant = key->output};
    return prLowerOp(lowering, &op, &layer->op, error);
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
             "and cyan solid. The input's own alpha is kept.",
    .ports = {[PORT_IN] = {"in", "The picture with the screen."},
              [PORT_INSIDE] = {"inside", "A core matte: where to stay solid.", .optional = true},
              [PORT_OUTSIDE] = {"outside", "A garbage matte: what to remove. It wins over `inside`.",
                                .optional = true}},
    .params = params,
    .settings_size = sizeof(ChromaKey),
    .maskable = true,
    .lower = lower,
};
