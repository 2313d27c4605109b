/* What each submitted frame holds until it completes: its descriptor pool and its timestamps. */
#include "framegraph/pr_frame_graph_state.h"

/* Takes over the pool of any finished frame, so there are never more pools than frames in flight. */
static PrStatus takeDescriptorPool(PrFrameGraph *graph, PrFrameInFlight *frame, PrError *error) {
    uint64_t completed = prRhiCompletedSerial(graph->desc.device, PR_RHI_QUEUE_MAIN);
    for (size_t i = 0; i < PR_FRAMES_REMEMBERED && !frame->descriptors; i++) {
        if (graph->frames[i].serial <= completed) {
            frame->descriptors = graph->frames[i].descriptors;
            graph->frames[i].descriptors = NULL;
        }
    }
    if (!frame->descriptors)
        return prRhiCreateDescriptorPool(graph->desc.device, &frame->descriptors, error);
    prRhiResetDescriptorPool(frame->descriptors);
    return PR_OK;
}

/* There is a timestamp before the first turn, and one after each. */
static PrStatus prepareTimes(PrFrameGraph *graph, PrFrameInFlight *frame, PrError *error) {
    const PrPlan *plan = &graph->plan;
    uint32_t stamps = plan->turn_count + 1;
    if (stamps > frame->timestamp_capacity) {
        prRhiDestroyTimestamps(frame->timestamps);
        frame->timestamp_capacity = 0;
        PR_TRY(prRhiCreateTimestamps(graph->desc.device, 2 * stamps, &frame->timestamps, error));
        frame->timestamp_capacity = 2 * stamps;
    }
    prRhiResetTimestamps(frame->timestamps);
    prArenaReset(&frame->arena);
    frame->time_count = plan->turn_count;
    frame->times = prArenaNew(&frame->arena, PrPassTime, plan->turn_count);
    frame->readings = prArenaNew(&frame->arena, double, stamps);
    bool ok = frame->times && frame->readings;
    for (uint32_t i = 0; ok && i < plan->turn_count; i++) {
        uint32_t pass = plan->turns[i].pass;
        frame->times[i] = (PrPassTime){prArenaText(&frame->arena, prPlanPassName(plan, pass)), pass};
        ok = frame->times[i].name;
    }
    return ok ? PR_OK : prOutOfMemory(error);
}

PrStatus prFrameInFlightBegin(PrFrameGraph *graph, PrError *error) {
    PrRhiDevice *device = graph->desc.device;
    graph->newest_frame = (graph->newest_frame + 1) % PR_FRAMES_REMEMBERED;
    PrFrameInFlight *frame = &graph->frames[graph->newest_frame];
    PR_TRY(prRhiWait(device, PR_RHI_QUEUE_MAIN, frame->serial, error));
    frame->submitted = false;
    PR_TRY(takeDescriptorPool(graph, frame, error));
    return graph->desc.timing && prRhiDeviceInfo(device)->timestamps ? prepareTimes(graph, frame, error)
                                                                     : PR_OK;
}

void prFramesInFlightDestroy(PrFrameGraph *graph) {
    for (PrFrameInFlight *frame = graph->frames; frame < graph->frames + PR_FRAMES_REMEMBERED; frame++) {
        prRhiDestroyDescriptorPool(frame->descriptors);
        prRhiDestroyTimestamps(frame->timestamps);
        prArenaDestroy(&frame->arena);
    }
}

PrStatus prFrameGraphTimes(PrFrameGraph *graph, uint64_t serial, const PrPassTime **times, size_t *count,
                           PrError *error) {
    PrFrameInFlight *frame = graph->frames;
    while (!frame->submitted || frame->serial != serial)
        if (++frame == graph->frames + PR_FRAMES_REMEMBERED)
            return prFail(error, PR_ERROR_NOT_FOUND, "submission %llu is none of the graph's last %d frames",
                          (unsigned long long)serial, PR_FRAMES_REMEMBERED);
    if (!graph->desc.timing)
        return prFail(error, PR_ERROR_INVALID_STATE, "the graph was created without `timing`");
    if (!frame->timestamps)
        return prFail(error, PR_ERROR_UNSUPPORTED, "the device has no timestamps");
    if (prRhiCompletedSerial(graph->desc.device, PR_RHI_QUEUE_MAIN) < serial)
        return prFail(error, PR_ERROR_INVALID_STATE, "submission %llu has not completed; wait for it first",
                      (unsigned long long)serial);
    PR_TRY(prRhiReadTimestamps(frame->timestamps, frame->readings, frame->time_count + 1, error));
    for (uint32_t i = 0; i < frame->time_count; i++)
        frame->times[i].milliseconds = frame->readings[i + 1] - frame->readings[i];
    *times = frame->times;
    *count = frame->time_count;
    return PR_OK;
}
