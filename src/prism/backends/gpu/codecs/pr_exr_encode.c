/* Encodes the parts of an OpenEXR file on the device. What comes back is each part's chunks, ready to write.
 */
#include "backends/gpu/codecs/pr_chunk_codec.h"
#include "backends/gpu/codecs/pr_codecs.h"
#include "image/exr/pr_exr_write.h"

static PrChunkCoder *const encoders[PR_EXR_COMPRESSION_COUNT] = {
    [PR_EXR_ZIPS] = prDeflateOnDevice,
    [PR_EXR_ZIP] = prDeflateOnDevice,
    [PR_EXR_PIZ] = prEncodePizOnDevice,
};

/* Ranges are those of the readback buffer. */
typedef struct Part {
    PrChunkWork work;
    uint32_t leader_bytes; /* before each chunk, with its size */
    PrBufferRange chunks, verdicts;
} Part;

typedef struct Encode {
    const PrExrLayout *layout;
    const PrDevicePlane *planes;
    Part *parts;
    PrEncodedPart *results;
    PrEncoded *encoded;
    PrBufferRange counter, non_finite; /* on the device, and where the host finds it */
} Encode;

static void collect(void *user, const uint8_t *readback, bool *declined) {
    const Encode *encode = user;
    for (size_t p = 0; p < encode->layout->file.part_count; p++) {
        const Part *part = &encode->parts[p];
        const uint32_t *verdicts = (const uint32_t *)(readback + part->verdicts.offset);
        size_t bytes = 0;
        for (size_t i = 0; i < part->work.count; i++) {
            uint32_t raw_size = part->work.chunks[i].raw_size;
            uint32_t size = part->verdicts.size ? PR_MIN(verdicts[i], raw_size) : raw_size;
            *declined |= size == 0 || (part->verdicts.size && verdicts[i] & PR_CHUNK_ABANDONED);
            bytes += part->leader_bytes + size;
        }
        encode->results[p] = (PrEncodedPart){readback + part->chunks.offset, bytes};
    }
    *encode->encoded =
        (PrEncoded){encode->results, *(const uint32_t *)(readback + encode->non_finite.offset)};
}

/* Says where a plane's components go in a part. False if the shader cannot put them there. */
static bool placeComponents(const PrExrPart *part, const PrExrPartPlan *plan, size_t plane,
                            PrChannelPlace places[4]) {
    uint32_t before = 0;
    for (size_t i = 0; i < 4; i++)
        places[i] = (PrChannelPlace){.type = PR_CHANNEL_MISSING};
    for (size_t c = 0; c < part->channel_count;
         before += (uint32_t)prExrSampleSize(part->channels[c++].type)) {
        const PrExrFeed *feed = &plan->feeds[c];
        if (feed->kept || part->channels[c].type == PR_EXR_UINT)
            return false;
        if (feed->plane != plane)
            continue;
        if (places[feed->component].type != PR_CHANNEL_MISSING)
            return false;
        places[feed->component] = (PrChannelPlace){before, part->channels[c].type};
    }
    return true;
}

static bool feedsPart(const PrExrPart *part, const PrExrPartPlan *plan, size_t plane) {
    for (size_t c = 0; c < part->channel_count; c++)
        if (plan->feeds[c].plane == plane)
            return true;
    return false;
}

static bool addPacking(PrTaskList *list, const Encode *encode, size_t index, size_t plane_index) {
    const PrExrLayout *layout = encode->layout;
    const PrChunkWork *work = &encode->parts[index].work;
    const PrDevicePlane *plane = &encode->planes[plane_index];
    PrPackParams params = {
        .width = (uint32_t)prRectWidth(plane->rect),
        .height = (uint32_t)prRectHeight(plane->rect),
        .chunk_height = (uint32_t)work->part->chunk_height,
        .chunk_stride = (uint32_t)prRoundUp(work->largest, 16),
        .pixel_bytes = (uint32_t)prExrRawSize(work->part, prRect(0, 0, 1, 1)),
        .from_float = plane->type == PR_SAMPLE_FLOAT,
    };
    if (!prRectEqual(prRectMove(plane->rect, layout->origin_x, layout->origin_y), work->part->data) ||
        !placeComponents(work->part, &layout->plans[index], plane_index, params.channels))
        return false;
    prTasksAdd(list, &(PrTask){"exr_pack.comp",
                               {(uint32_t)prCeilDiv(params.width, (uint64_t)2 * PR_TASK_GROUP_WIDTH),
                                (uint32_t)prCeilDiv(params.height, PR_TASK_GROUP_HEIGHT)},
                               .reads = {plane->pixels},
                               .writes = {work->raw, encode->counter},
                               &params,
                               sizeof params});
    return true;
}

/* Lays the chunks out at even intervals, both raw and packed. Gives the bytes of all those intervals. */
static uint64_t placeChunks(const PrExrFile *file, PrChunk *chunks, PrChunkWork *work) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < work->count; i++) {
        PrRect rect = prExrChunkAt(file, work->part, i).rect;
        chunks[i] = (PrChunk){.packed_at = (uint32_t)bytes,
                              .raw_at = (uint32_t)bytes,
                              .raw_size = (uint32_t)prExrRawSize(work->part, rect),
                              .width = (uint32_t)prRectWidth(rect),
                              .height = (uint32_t)prRectHeight(rect)};
        work->largest = chunks->raw_size;
        bytes += prRoundUp(work->largest, 16);
    }
    return bytes;
}

static void addGathering(PrTaskList *list, const PrExrFile *file, Part *part, uint64_t bytes) {
    const PrChunkWork *work = &part->work;
    PrGatherParams params = {(uint32_t)work->count, work->part->compression != PR_EXR_NONE,
                             file->multipart ? (int32_t)(work->part - file->parts) : -1, work->part->data.y0,
                             work->part->chunk_height};
    part->leader_bytes = (uint32_t)(prExrChunkAt(file, work->part, 0).leader_size + sizeof(uint32_t));
    part->chunks = prTasksReadback(list, bytes + work->count * part->leader_bytes);
    prTasksAdd(list, &(PrTask){"exr_gather.comp",
                               {params.count},
                               .reads = {work->table, work->packed, work->raw, work->verdicts},
                               .writes = {part->chunks},
                               &params,
                               sizeof params});
}

static bool addPart(PrTaskList *list, const Encode *encode, size_t index, double quality) {
    const PrExrLayout *layout = encode->layout;
    const PrExrPart *stored = &layout->file.parts[index];
    PrChunk *chunks = prTasksNew(list, PrChunk, stored->chunk_count);
    bool compressed = stored->compression != PR_EXR_NONE;
    if (!chunks || stored->tiled || (compressed && !encoders[stored->compression]))
        return false;
    Part *part = &encode->parts[index];
    PrChunkWork *work = &part->work;
    *work = (PrChunkWork){stored, quality, chunks, stored->chunk_count};
    uint64_t bytes = placeChunks(&layout->file, chunks, work);
    if (work->largest > PR_DEVICE_CHUNK_LIMIT)
        return false;
    work->table = prTasksConstants(list, chunks, work->count * sizeof *chunks);
    bool shares_words = prRectWidth(stored->data) % 2;
    work->raw = (shares_words ? prTasksZeros : prTasksTransient)(list, "lines", bytes);
    for (size_t plane = 0; plane < layout->contents.plane_count; plane++)
        if (feedsPart(stored, &layout->plans[index], plane) && !addPacking(list, encode, index, plane))
            return false;
    work->packed = work->verdicts = work->raw; /* bound and never read, unless the part is compressed */
    if (compressed) {
        work->packed = prTasksTransient(list, "packed", bytes);
        work->verdicts = prTasksZeros(list, "sizes", work->count * sizeof(uint32_t));
        if (!encoders[stored->compression](list, work))
            return false;
        part->verdicts = prTasksSendBack(list, work->verdicts);
    }
    addGathering(list, &layout->file, part, bytes);
    return true;
}

bool prExrEncodeOnDevice(PrTaskList *list, const PrWriteDesc *desc, const PrDevicePlane *planes,
                         PrEncoded *encoded) {
    const PrExrLayout *layout = desc->layout;
    Encode *encode = prTasksNew(list, Encode, 1);
    if (!encode || !layout)
        return false;
    size_t count = layout->file.part_count;
    *encode = (Encode){layout, planes, prTasksNew(list, Part, count), prTasksNew(list, PrEncodedPart, count),
                       encoded};
    if (!encode->parts || !encode->results)
        return false;
    encode->counter = prTasksZeros(list, "non-finite", sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        if (layout->plans[i].has_planes && !addPart(list, encode, i, desc->options.quality))
            return false;
    encode->non_finite = prTasksSendBack(list, encode->counter);
    prTasksAddHostTask(list, &(PrHostTask){.after = collect, .user = encode});
    return true;
}
