/* The motion_vectors node. */
#include <string.h>

#include "nodes/time/pr_flow.h"
#include "nodes/time/pr_vectors.h"
#include "shaders/gather/flow_pixels.h"

typedef struct MotionVectors {
    PrFlowSettings flow;
} MotionVectors;

static const PrParam params[] = {
    PR_FLOW_PARAMS(MotionVectors),
    {0},
};

static const PrLayerDesc motion_layer = {PR_MOTION_LAYER, PR_LAYER_DATA, .exact = true,
                                         .channels = {{PR_MOTION_LAYER ".X", PR_CHANNEL_FLOAT},
                                                      {PR_MOTION_LAYER ".Y", PR_CHANNEL_FLOAT},
                                                      {PR_MOTION_LAYER ".Z", PR_CHANNEL_FLOAT},
                                                      {PR_MOTION_LAYER ".W", PR_CHANNEL_FLOAT}}};

static PrStatus want(PrLowering *lowering, const void *settings, PrError *error) {
    (void)settings;
    return prLowerWantNeighbors(lowering, 1, 1, error);
}

static PrStatus describe(PrLowering *lowering, const void *settings, PrPicture *picture, PrError *error) {
    (void)settings;
    size_t index = prPictureOtherNamed(picture, PR_MOTION_LAYER), count = picture->other_count + !index;
    PrLayerDesc *others = prArenaNew(lowering->arena, PrLayerDesc, count);
    if (!others)
        return prOutOfMemory(error);
    for (size_t i = 0; i < picture->other_count; i++)
        others[i] = picture->others[i];
    others[index ? index - 1 : count - 1] = motion_layer;
    picture->others = others;
    picture->other_count = count;
    return PR_OK;
}

static PrStatus need(PrLowering *lowering, const void *settings, PrError *error) {
    (void)settings;
    if (prLoweringIsOfMain(lowering) || strcmp(lowering->desc->name, PR_MOTION_LAYER) != 0)
        return prLowerPass(lowering, lowering->main_input, prLowerSameLayer(lowering, lowering->main_input),
                           error);
    for (const PrInput *input = lowering->inputs; input < lowering->inputs + lowering->input_count; input++)
        PR_TRY(prLowerNeed(lowering, input, &input->picture->main, error));
    return PR_OK;
}

static PrStatus lower(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error) {
    PrFramePair pair = {layer->op, NULL, prLayerBounds(layer), ((const MotionVectors *)settings)->flow};
    int level = pair.settings.detail;
    PrBothWaysParams ways = {(float)(1 << level)};
    PrGatherInput small = {prRectAtLevel(pair.bounds, level), 1, 1, -level};
    PrOp both = {PR_OP_GATHER,    {NULL},          prOpWindow(layer->op),
                 PR_PARAMS(ways), .precise = true, .gather = {PR_GATHER_FLOW_BOTH_WAYS, {small, small}, 10}};
    for (size_t i = 1; i < lowering->need_count; i++) {
        bool next = lowering->needs[i].input->frame > lowering->moment.frame;
        *(next ? &ways.has_next : &ways.has_previous) = true;
        pair.to = lowering->needs[i].layer.op;
        PR_TRY(prLowerFlow(lowering, pair, &both.inputs[!next], error));
    }
    return prLowerOp(lowering, &both, &layer->op, error);
}

const PrNodeTypeEntry pr_node_motion_vectors = {
    .name = "motion_vectors",
    .group = "Time",
    .help = "Measures how each pixel moves, and adds that as the layer `motion`.",
    .notes =
        "X and Y lead to the next frame, and Z and W to the previous one, in pixels right and down. Where "
        "one of those frames does not show a pixel, as at the ends of a sequence or behind something that "
        "moves, the other's vector is turned around. See [Motion](motion.md).",
    .ports = {{"in", "The sequence."}},
    .params = params,
    .settings_size = sizeof(MotionVectors),
    .changes = PR_CHANGES_ALL,
    .wants_range = true,
    .want = want,
    .describe = describe,
    .need = need,
    .lower = lower,
};
