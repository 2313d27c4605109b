/* The tasks that decode the DWAA and DWAB compressions, and the host's share of that. */
#include <string.h>

#include "backends/gpu/codecs/pr_huffman_tasks.h"
#include "image/exr/pr_exr_dwa.h"
#include "image/exr/pr_exr_rows.h"
#include "image/exr/pr_exr_runs.h"
#include "image/exr/pr_exr_zlib.h"
#include "shaders/codecs/dwa.h"

enum {
    AC_COUNT = 63,
    MOST_TOKENS = 1 << 23, /* in a chunk; more would take a shader past 65,535 iterations of its loops */
    MOST_CHANNELS = 256,   /* since each group and each lossless channel is a task */
};

typedef struct Decoder {
    PrExrDwaPlan plan;
    PrHuffmanWork huffman;    /* unless the tokens are deflated */
    PrDwaParams params;       /* without channels */
    PrBufferRange ac_streams; /* a PrChunk for each chunk, that says where its tokens are */
    PrBufferRange sides, tokens;
} Decoder;

static PrRect rectOf(const PrChunk *chunk) {
    return prRect(0, 0, (int32_t)chunk->width, (int32_t)chunk->height);
}

/* Whether a chunk is laid out as OpenEXR's current releases write it. */
static bool isUsual(const PrExrDwaPlan *plan, const PrExrDwaHeader *header, PrRect rect, PrExrBytes rest) {
    uint64_t dc_count = prExrDwaBlockCount(rect) * plan->cosine_count, left = rest.size;
    const uint64_t sizes[] = {plan->rules_size, header->plain_packed_size, header->ac_packed_size,
                              header->dc_packed_size, header->runs_packed_size};
    for (size_t i = 0; i < PR_COUNT(sizes); left -= sizes[i++])
        if (sizes[i] > left)
            return false;
    return left == 0 && header->version == PR_DWA_VERSION && header->ac_is_deflated == plan->deflates_ac &&
           memcmp(rest.data, plan->rules, plan->rules_size) == 0 && header->dc_count == dc_count &&
           header->ac_count >= dc_count && header->ac_count <= AC_COUNT * dc_count &&
           header->plain_size == prExrDwaSchemeSize(plan, PR_DWA_PLAIN, rect) &&
           header->runs_expanded_size == prExrDwaSchemeSize(plan, PR_DWA_RUNS, rect) &&
           header->runs_size <= 2 * header->runs_expanded_size;
}

/* Gives the bytes of a stream, or NULL. They last until the next call. */
static const uint8_t *inflated(PrExrBytes stream, size_t size, PrExrScratch *scratch) {
    PrError ignored;
    uint8_t *bytes = prExrRoom(&scratch->predicted, size);
    bool sound = bytes && (size ? prExrInflate(stream, bytes, size, (PrRect){0}, scratch, &ignored) == PR_OK
                                : !stream.size);
    return sound ? bytes : NULL;
}

static bool fillSides(const PrExrDwaHeader *header, const uint8_t *streams, uint8_t *sides,
                      PrExrScratch *scratch) {
    PrExrBytes plain = {streams, header->plain_packed_size};
    PrExrBytes dc = {plain.data + plain.size + header->ac_packed_size, header->dc_packed_size};
    PrExrBytes runs = {dc.data + dc.size, header->runs_packed_size};
    size_t dc_size = header->dc_count * sizeof(uint16_t);
    const uint8_t *bytes = inflated(dc, dc_size, scratch);
    if (!bytes)
        return false;
    prExrUnpredict(sides, bytes, dc_size);
    if (!(bytes = inflated(plain, header->plain_size, scratch)))
        return false;
    sides = mempcpy(sides + dc_size, bytes, header->plain_size);
    bytes = inflated(runs, header->runs_size, scratch);
    return bytes &&
           prExrExpandRuns((PrExrBytes){bytes, header->runs_size}, sides, header->runs_expanded_size);
}

/* Does the host's share of a compressed chunk, and says where its tokens are. */
static bool openChunk(const PrChunkWork *work, size_t index, const uint8_t *packed, uint8_t *upload,
                      PrChunk *ac) {
    const Decoder *decoder = work->user;
    const PrChunk *chunk = &work->chunks[index];
    PrExrScratch *scratch = prExrScratch();
    PrExrDwaHeader header;
    if (!scratch || chunk->packed_size < sizeof header)
        return false;
    memcpy(&header, packed, sizeof header);
    PrExrBytes rest = {packed + sizeof header, chunk->packed_size - sizeof header};
    if (!isUsual(&decoder->plan, &header, rectOf(chunk), rest))
        return false;
    const uint8_t *streams = rest.data + decoder->plan.rules_size;
    uint8_t *sides = upload + decoder->sides.offset + index * decoder->params.side_stride * sizeof(uint32_t);
    PrExrBytes tokens = {streams + header.plain_packed_size, header.ac_packed_size};
    *ac = (PrChunk){chunk->packed_at + (uint32_t)(tokens.data - packed), (uint32_t)tokens.size,
                    (uint32_t)(index * decoder->params.token_stride * sizeof(uint32_t)),
                    (uint32_t)(header.ac_count * sizeof(uint16_t))};
    if (!tokens.size || !fillSides(&header, streams, sides, scratch))
        return false;
    if (decoder->plan.deflates_ac) {
        /* Equal sizes would mean a stored chunk. The stream may as well seem to take in a byte of the next.
         */
        ac->packed_size += ac->packed_size == ac->raw_size;
        return true;
    }
    PrExrHuffman *huffman = prExrRoom(&scratch->tables, sizeof *huffman);
    return huffman && prExrHuffmanOpen(tokens, huffman) &&
           prPrepareHuffman(work, &decoder->huffman, index, huffman, ac->raw_at, (uint32_t)header.ac_count,
                            upload);
}

static bool prepare(const PrChunkWork *work, size_t index, const uint8_t *packed, uint8_t *upload) {
    const Decoder *decoder = work->user;
    PrChunk ac = {0};
    bool stored = work->chunks[index].packed_size == work->chunks[index].raw_size;
    bool taken = stored || openChunk(work, index, packed, upload, &ac);
    memcpy(upload + decoder->ac_streams.offset + index * sizeof ac, &ac, sizeof ac);
    return taken;
}

static bool addTokens(PrTaskList *list, const PrChunkWork *work, Decoder *decoder) {
    PrChunkWork streams = *work;
    streams.largest = decoder->params.token_stride * sizeof(uint32_t);
    streams.table = decoder->ac_streams = prTasksUpload(list, work->count * sizeof(PrChunk));
    uint64_t bytes = (uint64_t)work->count * streams.largest;
    if (decoder->plan.deflates_ac) {
        streams.raw = decoder->tokens = prTasksTransient(list, "values", bytes);
        prInflatePlainOnDevice(list, &streams);
        return true;
    }
    bool added = prAddHuffmanDecoding(list, work, bytes, &decoder->huffman);
    decoder->tokens = decoder->huffman.values;
    return added;
}

static void addCosines(PrTaskList *list, const PrChunkWork *work, const Decoder *decoder,
                       PrBufferRange starts) {
    PrDwaParams params = decoder->params;
    uint32_t groups = (uint32_t)prCeilDiv(prExrDwaBlockCount(rectOf(work->chunks)), PR_DWA_GROUP_BLOCKS);
    for (size_t i = 0; i < decoder->plan.group_count; i++, params.earlier += params.count) {
        const PrExrDwaGroup *group = &decoder->plan.groups[i];
        params.count = group->count;
        params.curved = prExrDwaIsCurved(work->part, group);
        for (size_t c = 0; c < group->count; c++)
            params.channels[c] = prPlaceOfChannel(work->part, group->channels[c]);
        prTasksAdd(list, &(PrTask){"dwa_cosine.comp",
                                   {groups, (uint32_t)work->count},
                                   .reads = {work->table, decoder->tokens, starts, decoder->sides},
                                   .writes = {work->raw, work->verdicts},
                                   &params,
                                   sizeof params});
    }
}

static void addLossless(PrTaskList *list, const PrChunkWork *work, const Decoder *decoder,
                        PrExrDwaScheme scheme) {
    PrDwaParams params = decoder->params;
    params.split = scheme == PR_DWA_RUNS;
    params.earlier =
        params.split ? (uint32_t)prExrDwaSchemeSize(&decoder->plan, PR_DWA_PLAIN, prRect(0, 0, 1, 1)) : 0;
    uint64_t pairs = prCeilDiv(work->chunks->width, 2) * work->chunks->height;
    for (size_t c = 0; c < work->part->channel_count; c++) {
        if (decoder->plan.schemes[c] != scheme)
            continue;
        params.channels[0] = prPlaceOfChannel(work->part, c);
        prTasksAdd(list, &(PrTask){"dwa_lossless.comp",
                                   {(uint32_t)prCeilDiv(pairs, PR_DWA_THREADS), (uint32_t)work->count},
                                   .reads = {work->table, decoder->sides},
                                   .writes = {work->raw},
                                   &params,
                                   sizeof params});
        params.earlier += (uint32_t)prExrSampleSize(work->part->channels[c].type);
    }
}

bool prDecodeDwaOnDevice(PrTaskList *list, PrChunkWork *work) {
    Decoder *decoder = work->user = prTasksNew(list, Decoder, 1);
    if (!decoder || work->part->channel_count > MOST_CHANNELS || !prExrDwaPlan(work->part, &decoder->plan))
        return false;
    const PrExrDwaPlan *plan = &decoder->plan;
    PrRect largest = rectOf(work->chunks); /* no chunk is wider or higher than the first */
    uint64_t blocks = prExrDwaBlockCount(largest) * plan->cosine_count;
    uint64_t side_bytes = blocks * sizeof(uint16_t) + prExrDwaSchemeSize(plan, PR_DWA_PLAIN, largest) +
                          prExrDwaSchemeSize(plan, PR_DWA_RUNS, largest);
    if (blocks == 0 || AC_COUNT * blocks > MOST_TOKENS)
        return false;
    PrDwaParams *params = &decoder->params;
    *params = (PrDwaParams){.pixel_bytes = (uint32_t)prExrRawSize(work->part, prRect(0, 0, 1, 1)),
                            .cosine_count = (uint32_t)plan->cosine_count,
                            .token_stride = (uint32_t)prRoundUp(AC_COUNT * blocks, 8) / 2,
                            .start_stride = (uint32_t)blocks,
                            .side_stride = (uint32_t)prCeilDiv(side_bytes, sizeof(uint32_t))};
    uint64_t per_word = work->count * sizeof(uint32_t); /* the bytes that one word of a stride comes to */
    if (!addTokens(list, work, decoder))
        return false;
    work->prepare = prepare;
    decoder->sides = prTasksUpload(list, params->side_stride * per_word);
    PrBufferRange starts = prTasksTransient(list, "blocks", params->start_stride * per_word);
    prTasksAdd(list, &(PrTask){"dwa_blocks.comp",
                               {(uint32_t)work->count},
                               .reads = {work->table, decoder->ac_streams, decoder->tokens},
                               .writes = {starts, work->verdicts},
                               params,
                               sizeof *params});
    prClearIfOddWidths(list, work, work->raw);
    addCosines(list, work, decoder, starts);
    addLossless(list, work, decoder, PR_DWA_PLAIN);
    addLossless(list, work, decoder, PR_DWA_RUNS);
    return true;
}
