/* Passes ranges of frames down the graph. */
#include "compile/pr_frame_range.h"

static PrFrameRange rangeOfBoth(PrFrameRange a, PrFrameRange b) {
    return (PrFrameRange){PR_MIN(a.first, b.first), PR_MAX(a.last, b.last)};
}

/* `ranges` is by node index, and holds those of the node's inputs. */
static PrStatus findRange(PrLowering lowering, PrFrameRange *ranges, PrError *error) {
    const PrNode *node = lowering.node;
    PrFrameRange *range = &ranges[node->index];
    prRangeClear(&range->first, &range->last);
    PrFrameRange *inputs = NULL;
    size_t count = 0;
    for (const PrGraphEdge *edge = node->inputs; edge; edge = edge->next_input) {
        if (!prArenaGrow(lowering.arena, &inputs, count))
            return prOutOfMemory(error);
        inputs[count++] = ranges[edge->from->index];
        *range = rangeOfBoth(*range, ranges[edge->from->index]);
    }
    lowering.input_ranges = inputs;
    if (!node->entry->range)
        return PR_OK;
    PrCommonSettings common;
    void *settings;
    PR_TRY(prNodeCheck(node, error));
    PR_TRY(prNodeCommonSettings(node, lowering.moment, lowering.arena, &common, error));
    PR_TRY(prLowerOwnSettings(&lowering, &settings, error));
    return common.bypass ? PR_OK
                         : node->entry->range(&lowering, settings, &range->first, &range->last, error);
}

PrStatus prFindFrameRange(const PrLowerContext *context, const PrNode *const *nodes, size_t node_count,
                          PrFrameRange *range, PrError *error) {
    PrProgram program = {0};
    size_t count = 0, most = prGraphNodeCount(context->graph);
    PrNode **upstream = prArenaNew(&program.arena, PrNode *, most);
    PrFrameRange *ranges = prArenaNew(&program.arena, PrFrameRange, most), whole;
    PrStatus status = upstream && ranges
                          ? prGraphUpstream(context->graph, nodes, node_count, upstream, &count, error)
                          : prOutOfMemory(error);
    for (size_t i = 0; i < count && status == PR_OK; i++) {
        status = findRange(prLoweringOf(context, &program, upstream[i], 1), ranges, error);
        if (status != PR_OK)
            prNodeBlame(upstream[i], error);
    }
    prRangeClear(&whole.first, &whole.last);
    for (size_t i = 0; i < node_count && status == PR_OK; i++)
        whole = rangeOfBoth(whole, ranges[nodes[i]->index]);
    *range = whole;
    prProgramDestroy(&program);
    return status;
}
