/* The time_offset node. */
#include "compile/pr_lower.h"
#include "image/pr_sequence.h"

typedef struct TimeOffset {
    int offset;
} TimeOffset;

static const PrParam params[] = {
    {PR_FIELD(TimeOffset, offset), PR_PARAM_INTEGER, "0", "In frames; a positive one delays.",
     -PR_FRAME_LIMIT, PR_FRAME_LIMIT},
    {0},
};

static PrStatus want(PrLowering *lowering, const void *settings, PrError *error) {
    const TimeOffset *time = settings;
    return prLowerWant(lowering, lowering->node->inputs, lowering->moment.frame - time->offset, error);
}

static PrStatus range(PrLowering *lowering, const void *settings, int32_t *first, int32_t *last,
                      PrError *error) {
    const TimeOffset *time = settings;
    if (*first > *last || lowering->varying)
        return PR_OK;
    *first += time->offset;
    *last += time->offset;
    if (*first < -PR_FRAME_LIMIT || *last > PR_FRAME_LIMIT)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "offset: frames %d to %d are out of range", *first,
                      *last);
    return PR_OK;
}

const PrNodeTypeEntry pr_node_time_offset = {
    .name = "time_offset",
    .group = "Time",
    .help = "Shows its input earlier or later.",
    .notes = "Frame f shows the input's frame f - offset, with all its animation. The comp's default frames "
             "move along, unless the offset is animated.",
    .ports = {{"in", "The picture to move in time."}},
    .params = params,
    .settings_size = sizeof(TimeOffset),
    .want = want,
    .range = range,
};
