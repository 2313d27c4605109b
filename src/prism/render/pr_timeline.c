/* The frames that a graph spans. */
#include <stdlib.h>

#include "compile/pr_context.h"
#include "compile/pr_frame_range.h"
#include "image/pr_sequence.h"
#include "render/pr_renderer.h"

static PrStatus statedEnds(const char *text, PrTimeline *timeline, PrError *error) {
    PrFrames frames;
    PR_TRY(prFramesParse(text, &frames, error));
    timeline->first = frames.items[0];
    timeline->last = frames.items[frames.count - 1];
    free(frames.items);
    return PR_OK;
}

PrStatus prGraphTimeline(PrRenderer *renderer, const PrGraph *graph, PrTimeline *timeline, PrError *error) {
    PrLowerContext context = prLowerContextOf(graph, renderer->assets, renderer->memory);
    *timeline = (PrTimeline){1, 1, prRateValue(context.rate)};
    if (graph->settings.frames)
        return statedEnds(graph->settings.frames, timeline, error);
    const PrNode **ends = calloc(graph->nodes.list.count + 1, sizeof *ends);
    if (!ends)
        return prOutOfMemory(error);
    size_t count = 0;
    for (size_t i = 0; i < graph->nodes.list.count; i++)
        if (!graph->nodes.list.items[i]->reader_count)
            ends[count++] = graph->nodes.list.items[i];
    PrFrameRange range;
    PrStatus status = prFindFrameRange(&context, ends, count, &range, error);
    if (status == PR_OK && range.first <= range.last)
        *timeline = (PrTimeline){range.first, range.last, timeline->fps};
    free(ends);
    prRendererTidy(renderer); /* or the next call would find the folders as they were */
    return status;
}
