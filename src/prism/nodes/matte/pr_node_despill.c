/* The despill node. */
#include "compile/pr_lower.h"
#include "nodes/color/pr_channels.h"

typedef struct Despill {
    int screen, luminance;
    double balance, replace[4];
} Despill;

static const char *const screens[] = {"red", "green", "blue", NULL};

static const PrParam params[] = {
    {PR_FIELD(Despill, screen), PR_PARAM_CHOICE, "green", "The colour to take out.", .choices = screens},
    {PR_FIELD(Despill, balance), PR_PARAM_NUMBER, "0.5",
     "Limit it to the smaller (0), the mean (0.5) or the larger (1) of the other two.", 0, 1},
    {PR_FIELD(Despill, replace), PR_PARAM_COLOR, "0",
     "The colour in which the lost luminance comes back; 1 restores all of it, as grey."},
    PR_LUMINANCE_PARAM(Despill),
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    const Despill *despill = settings;
    double lost = prLuminanceWeights(despill->luminance)[despill->screen], change[4] = {0};
    for (int c = 0; c < 3; c++)
        change[c] = despill->replace[c] * lost - (c == despill->screen);
    PrDespillParams limit = {prColor(change), despill->screen, (float)despill->balance};
    return prLowerPixel(lowering, layer, PR_FUNCTION_DESPILL, limit, error);
}

const PrNodeTypeEntry pr_node_despill = {
    .name = "despill",
    .group = "Mattes",
    .help = "Takes a screen's light off the subject.",
    .notes = "The mean suits skin but turns yellow orange; a `balance` of 1 keeps yellow and leaves more "
             "spill. Alpha stays.",
    .ports = {{"in", "The picture with spill."}},
    .params = params,
    .settings_size = sizeof(Despill),
    .maskable = true,
    .changes = PR_CHANGES_CHOSEN,
    .unpremultiplies = true,
    .lower = lower,
};
