/* The frame_hold node. */
#include <math.h>

#include "compile/pr_lower.h"
#include "image/pr_sequence.h"

typedef struct FrameHold {
    int frame, increment;
} FrameHold;

static const PrParam params[] = {
    {PR_FIELD(FrameHold, frame), PR_PARAM_INTEGER, NULL, "The frame to show; animate it to retime.",
     -PR_FRAME_LIMIT, PR_FRAME_LIMIT, .required = true},
    {PR_FIELD(FrameHold, increment), PR_PARAM_INTEGER, "0",
     "If not 0, a new frame is taken this often, counting from `frame`.", 0, PR_FRAME_LIMIT},
    {0},
};

static bool freezes(const PrLowering *lowering, const FrameHold *hold) {
    return !lowering->varying && !hold->increment;
}

static PrStatus want(PrLowering *lowering, const void *settings, PrError *error) {
    const FrameHold *hold = settings;
    double frame = hold->frame;
    if (hold->increment)
        frame += floor((lowering->moment.frame - frame) / hold->increment) * hold->increment;
    lowering->freezes = freezes(lowering, hold);
    return prLowerWant(lowering, lowering->node->inputs, frame, error);
}

static PrStatus range(PrLowering *lowering, const void *settings, int32_t *first, int32_t *last,
                      PrError *error) {
    (void)error;
    if (freezes(lowering, settings))
        prRangeClear(first, last);
    return PR_OK;
}

const PrNodeTypeEntry pr_node_frame_hold = {
    .name = "frame_hold",
    .group = "Time",
    .help = "Freezes its input at one frame, or at every few.",
    .notes = "A frozen picture is a still: it is made once, and adds nothing to the comp's default frames.",
    .ports = {{"in", "The picture to freeze."}},
    .params = params,
    .settings_size = sizeof(FrameHold),
    .want = want,
    .range = range,
};
