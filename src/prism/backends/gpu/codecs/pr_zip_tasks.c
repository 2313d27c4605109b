/* The tasks of the ZIP and ZIPS compressions. */
#include "backends/gpu/codecs/pr_chunk_codec.h"
#include "shaders/codecs/zlib.h"

static void addInflating(PrTaskList *list, const PrChunkWork *work, bool plain) {
    PrInflateParams params = {PR_ZIP_TILE};
    while (params.ring < PR_MIN(work->largest, PR_INFLATE_RING))
        params.ring *= 2;
    params.plain = plain;
    uint64_t words = (uint64_t)work->count * PR_INFLATE_SCRATCH(params.ring);
    PrSpan scratch = prTasksTransient(list, "tokens", words * sizeof(uint32_t));
    prTasksAdd(list, &(PrTask){"inflate.comp",
                               {(uint32_t)work->count},
                               .reads = {work->table, work->packed},
                               .writes = {work->raw, work->verdicts, scratch},
                               &params,
                               sizeof params});
}

void prInflatePlainOnDevice(PrTaskList *list, const PrChunkWork *work) {
    addInflating(list, work, true);
}

bool prInflateOnDevice(PrTaskList *list, PrChunkWork *work) {
    addInflating(list, work, false);
    work->split = true;
    return true;
}
