/* The frame_blend node. */
#include "compile/pr_lower.h"

typedef struct FrameBlend {
    int before, after;
} FrameBlend;

static const PrParam params[] = {
    {PR_FIELD(FrameBlend, before), PR_PARAM_INTEGER, "2", "How many earlier frames to take.", 0, 500},
    {PR_FIELD(FrameBlend, after), PR_PARAM_INTEGER, "2", "How many later frames to take.", 0, 500},
    {0},
};

/* Its own frame comes first: that gives the metadata, and shows where a mask is 0. */
static PrStatus want(PrLowering *lowering, const void *settings, PrError *error) {
    const FrameBlend *blend = settings;
    return prLowerWantNeighbors(lowering, blend->before, blend->after, error);
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    (void)settings;
    size_t count = prLoweringIsOfData(lowering) ? 1 : lowering->need_count; /* data is the frame's own */
    for (size_t i = 1; i < count; i++) {
        const PrOp *next = lowering->needs[i].layer.op;
        if (next == layer->op)
            continue;
        PrMixParams share = {.offset = 1 / (float)(i + 1)};
        PrOp mean = {PR_OP_PIXEL,
                     {layer->op, next},
                     prRectUnion(prOpWindow(layer->op), prOpWindow(next)),
                     PR_PARAMS(share),
                     .function = PR_FUNCTION_MIX,
                     .full_float = i + 1 < count};
        PR_TRY(prLowerOp(lowering, &mean, &layer->op, error));
    }
    return PR_OK;
}

const PrNodeTypeEntry pr_node_frame_blend = {
    .name = "frame_blend",
    .group = "Time",
    .help = "Averages a frame with its neighbours.",
    .notes = "Near the ends of a sequence, neighbours that lie beyond them are left out. For Nuke's default, "
             "which looks only back, set `before: 4` and `after: 0`.",
    .ports = {{"in", "The picture to average."}},
    .params = params,
    .settings_size = sizeof(FrameBlend),
    .maskable = true,
    .wants_range = true,
    .want = want,
    .changes = PR_CHANGES_ALL,
    .lower = lower,
};
