/* The switch and dissolve nodes. */
#include <math.h>

#include "compile/pr_lower.h"

typedef struct Switch {
    int which;
} Switch;

typedef struct Dissolve {
    double which;
} Dissolve;

static const PrParam switch_params[] = {
    {PR_FIELD(Switch, which), PR_PARAM_INTEGER, "0", "The input to show, counted from 0.", 0, INFINITY},
    {0},
};

static const PrParam dissolve_params[] = {
    {PR_FIELD(Dissolve, which), PR_PARAM_NUMBER, "0",
     "0 is the first input, 1 the second, and 0.5 half of each.", 0, INFINITY},
    {0},
};

/* Asks for the input at `which`, or for the two around it. */
static PrStatus wantAt(PrLowering *lowering, double which, PrError *error) {
    size_t index = 0;
    for (const PrGraphEdge *edge = lowering->node->inputs; edge; edge = edge->next_input, index++)
        if (floor(which) == (double)index || ceil(which) == (double)index)
            PR_TRY(prLowerWant(lowering, edge, lowering->moment.frame, error));
    if (which > (double)(index - 1))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "which is %.10g at frame %.10g, but the last input is %zu", which,
                      lowering->moment.frame, index - 1);
    return PR_OK;
}

static PrStatus wantChosen(PrLowering *lowering, const void *settings, PrError *error) {
    return wantAt(lowering, ((const Switch *)settings)->which, error);
}

static PrStatus wantPair(PrLowering *lowering, const void *settings, PrError *error) {
    return wantAt(lowering, ((const Dissolve *)settings)->which, error);
}

static PrStatus describe(PrLowering *lowering, const void *settings, PrPicture *picture, PrError *error) {
    (void)settings;
    const PrPicture *last = lowering->inputs[lowering->input_count - 1].picture;
    if (last->main.kind != picture->main.kind)
        prPictureRecolor(picture);
    return prPictureUnite(picture, last, lowering->arena, error);
}

/* Where one input was wanted, the layer is already that. */
static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    if (lowering->need_count == 1)
        return PR_OK;
    const PrOp *from = layer->op, *to = lowering->needs[1].layer.op;
    PrMixParams amount = {.offset = (float)fmod(((const Dissolve *)settings)->which, 1)};
    PrOp op = {PR_OP_PIXEL,
               {from, to},
               prRectUnion(prOpWindow(from), prOpWindow(to)),
               PR_PARAMS(amount),
               .function = PR_FUNCTION_MIX,
               .variant = prLoweringIsOfData(lowering) ? PR_MIX_EITHER : 0};
    return prLowerOp(lowering, &op, &layer->op, error);
}

const PrNodeTypeEntry pr_node_switch = {
    .name = "switch",
    .group = "Merging",
    .help = "Shows one of its inputs.",
    .notes = "The others are not read, so their files may be missing. An animated `which` is rounded: give "
             "its keys `interpolation: step` to cut on them.",
    .ports = {{"in", "The pictures to choose from.", .kind = PR_PORT_LIST}},
    .params = switch_params,
    .settings_size = sizeof(Switch),
    .want = wantChosen,
};

const PrNodeTypeEntry pr_node_dissolve = {
    .name = "dissolve",
    .group = "Merging",
    .help = "Fades from each input to the next.",
    .notes = "Only the one or two inputs that show are read. The display window and the metadata come from "
             "the earlier of them. Every layer fades, but data cuts halfway.",
    .ports = {{"in", "The pictures, in order.", .kind = PR_PORT_LIST}},
    .params = dissolve_params,
    .settings_size = sizeof(Dissolve),
    .want = wantPair,
    .describe = describe,
    .changes = PR_CHANGES_ALL,
    .lower = lower,
};
