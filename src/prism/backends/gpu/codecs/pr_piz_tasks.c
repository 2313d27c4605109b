/* The tasks of the PIZ compression. */
#include "backends/gpu/codecs/pr_huffman_tasks.h"
#include "image/exr/pr_exr_piz.h"
#include "shaders/codecs/piz.h"

typedef struct Decoder {
    PrHuffmanWork huffman;
    uint32_t most_ranks;
} Decoder;

static PrBufferRange listChannels(PrTaskList *list, const PrExrPart *part) {
    PrChannelPlace *places = prTasksNew(list, PrChannelPlace, part->channel_count);
    for (size_t i = 0; places && i < part->channel_count; i++)
        places[i] = prPlaceOfChannel(part, i);
    return prTasksConstants(list, places, part->channel_count * sizeof *places);
}

static uint32_t pixelBytes(const PrExrPart *part) {
    return (uint32_t)prExrRawSize(part, prRect(0, 0, 1, 1));
}

static bool prepare(const PrChunkWork *work, size_t index, const uint8_t *packed, uint8_t *upload) {
    const Decoder *decoder = work->user;
    const PrChunk *chunk = &work->chunks[index];
    if (chunk->packed_size == chunk->raw_size)
        return true;
    PrExrScratch *scratch = prExrScratch();
    PrExrPiz *piz = scratch ? prExrRoom(&scratch->tables, sizeof *piz) : NULL;
    return piz && prExrPizOpen((PrExrBytes){packed, chunk->packed_size}, piz) &&
           piz->rank_count <= decoder->most_ranks &&
           prPrepareHuffman(work, &decoder->huffman, index, &piz->huffman, chunk->raw_at, chunk->raw_size / 2,
                            upload);
}

bool prDecodePizOnDevice(PrTaskList *list, PrChunkWork *work) {
    Decoder *decoder = work->user = prTasksNew(list, Decoder, 1);
    if (!decoder || !prAddHuffmanDecoding(list, work, work->raw.size, &decoder->huffman))
        return false;
    work->prepare = prepare;
    decoder->most_ranks = PR_MIN(work->largest / 2 + 1, PR_PIZ_VALUES);

    /* No chunk is wider or higher than the first. */
    uint64_t quads = prCeilDiv(work->chunks->width, 2) * prCeilDiv(work->chunks->height, 2);
    PrPizParams params = {pixelBytes(work->part), (uint32_t)prCeilDiv(quads, PR_PIZ_QUAD_THREADS),
                          decoder->most_ranks};
    PrBufferRange ranks =
        prTasksTransient(list, "ranks", work->count * params.rank_stride * sizeof(uint32_t));
    prTasksAdd(list, &(PrTask){"piz_values.comp",
                               {(uint32_t)work->count},
                               .reads = {work->table, work->packed},
                               .writes = {ranks},
                               &params,
                               sizeof params});
    prClearIfOddWidths(list, work, work->raw);
    prTasksAdd(
        list,
        &(PrTask){"piz_inverse.comp",
                  {params.groups_per_channel * (uint32_t)work->part->channel_count, (uint32_t)work->count},
                  .reads = {work->table, listChannels(list, work->part), decoder->huffman.values, ranks},
                  .writes = {work->raw},
                  &params,
                  sizeof params});
    return true;
}

bool prEncodePizOnDevice(PrTaskList *list, PrChunkWork *work) {
    uint32_t count = (uint32_t)work->count;
    PrPizParams params = {pixelBytes(work->part),
                          (uint32_t)prCeilDiv(work->chunks->width, PR_PIZ_TILE_WIDTH)};
    PrBufferRange ranks =
        prTasksTransient(list, "ranks", work->count * PR_PIZ_BITMAP_WORDS * 2 * sizeof(uint32_t));
    prTasksAdd(list, &(PrTask){.writes = {work->packed}, .kind = PR_TASK_CLEAR});
    prTasksAdd(list, &(PrTask){"piz_ranks.comp",
                               {count},
                               .reads = {work->table, work->raw},
                               .writes = {ranks, work->packed}});

    PrBufferRange values = prTasksTransient(list, "values", work->raw.size);
    prClearIfOddWidths(list, work, values);
    prTasksAdd(list, &(PrTask){"piz_forward.comp",
                               {params.groups_per_channel * (uint32_t)work->part->channel_count, count},
                               .reads = {work->table, listChannels(list, work->part), work->raw, ranks},
                               .writes = {values},
                               &params,
                               sizeof params});
    PrBufferRange entries = prTasksZeros(list, "codes", work->count * PR_PIZ_CODE_WORDS * sizeof(uint32_t));
    prTasksAdd(list, &(PrTask){"huffman_encode.comp",
                               {count},
                               .reads = {work->table, values},
                               .writes = {work->packed, work->verdicts, entries}});
    return true;
}
