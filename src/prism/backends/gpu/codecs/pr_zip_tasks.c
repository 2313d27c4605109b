/* The tasks of the ZIP and ZIPS compressions. */
#include "backends/gpu/codecs/pr_chunk_codec.h"
#include "shaders/codecs/zlib.h"

static void addInflating(PrTaskList *list, const PrChunkWork *work, bool plain) {
    PrInflateParams params = {prInflateRing(work->largest), plain};
    uint64_t words = (uint64_t)work->count * PR_INFLATE_SCRATCH(params.ring);
    PrBufferRange scratch = prTasksTransient(list, "tokens", words * sizeof(uint32_t));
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

static void addGrainDeflating(PrTaskList *list, const PrChunkWork *work, PrBufferRange predicted) {
    PrBufferRange totals = prTasksZeros(list, "probes", 2 * sizeof(uint32_t));
    for (PrGrainParams params = {0}; params.lenient <= 1; params.lenient++)
        prTasksAdd(list, &(PrTask){"deflate_grain.comp",
                                   {(uint32_t)work->count},
                                   .reads = {work->table, predicted},
                                   .writes = {work->packed, work->verdicts, totals},
                                   &params,
                                   sizeof params});
}

/* A quality above this asks for a smaller file, which the host's slower encoders give. */
enum { BEST_QUALITY = 50 };

bool prDeflateOnDevice(PrTaskList *list, PrChunkWork *work) {
    if (work->quality > BEST_QUALITY)
        return false;
    const PrExrPart *part = work->part;
    PrBufferRange predicted = prTasksTransient(list, "predicted", work->raw.size);
    prTasksAdd(list, &(PrTask){"zip_predict.comp",
                               {(uint32_t)prCeilDiv(work->largest, sizeof(uint32_t) * PR_TASK_THREADS),
                                (uint32_t)work->count},
                               .reads = {work->table, work->raw},
                               .writes = {predicted}});
    /* In wider samples, noisy and quiet bytes take turns, and one code for both would suit neither. */
    if (prExrRawSize(part, prRect(0, 0, 1, 1)) == part->channel_count * prExrSampleSize(PR_EXR_HALF))
        addGrainDeflating(list, work, predicted);
    PrRect line = {part->data.x0, 0, part->data.x1, 1};
    PrDeflateParams params = {PR_MIN(work->largest, PR_DEFLATE_TOKENS),
                              (uint32_t)prExrLineSize(part->channels, line, 0) / 2,
                              (uint32_t)prExrRawSize(part, line) / 2};
    PrBufferRange scratch = prTasksTransient(list, "tokens", work->count * params.tokens * sizeof(uint32_t));
    prTasksAdd(list, &(PrTask){"deflate.comp",
                               {(uint32_t)work->count},
                               .reads = {work->table, predicted},
                               .writes = {work->packed, work->verdicts, scratch},
                               &params,
                               sizeof params});
    return true;
}
