/* What the codecs for a part's chunks have in common. */
#include "backends/gpu/codecs/pr_chunk_codec.h"

PrChannelPlace prPlaceOfChannel(const PrExrPart *part, size_t channel) {
    PrChannelPlace place = {.type = part->channels[channel].type};
    for (size_t i = 0; i < channel; i++)
        place.before += (uint32_t)prExrSampleSize(part->channels[i].type);
    return place;
}

void prClearIfOddWidths(PrTaskList *list, const PrChunkWork *work, PrBufferRange samples) {
    bool odd = false;
    for (size_t i = 0; i < work->count; i++)
        odd |= work->chunks[i].width % 2;
    if (odd)
        prTasksAdd(list, &(PrTask){.writes = {samples}, .kind = PR_TASK_CLEAR});
}
