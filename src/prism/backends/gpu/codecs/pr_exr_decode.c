/* Decodes the layers of an OpenEXR part on the device. The host only reads the chunks into the upload buffer,
 * as they lie in the file. */
#include <string.h>

#include "backends/gpu/codecs/pr_chunk_codec.h"
#include "backends/gpu/codecs/pr_codecs.h"
#include "image/exr/pr_exr_codec.h"
#include "image/exr/pr_exr_load.h"
#include "image/exr/pr_exr_scratch.h"

static PrChunkCoder *const decoders[PR_EXR_COMPRESSION_COUNT] = {
    [PR_EXR_ZIPS] = prInflateOnDevice,   [PR_EXR_ZIP] = prInflateOnDevice,
    [PR_EXR_PIZ] = prDecodePizOnDevice,  [PR_EXR_DWAA] = prDecodeDwaOnDevice,
    [PR_EXR_DWAB] = prDecodeDwaOnDevice,
};

enum { READ_BYTES = 2 << 20 }; /* chunks that follow each other are read together, up to about this much */

/* A stretch of the file that holds whole chunks. */
typedef struct Read {
    uint64_t offset, size;
    uint64_t at;       /* in the range of packed chunks */
    size_t first, end; /* its chunks */
} Read;

typedef struct Decode {
    PrChunkWork work;
    const PrImage *image;
    const PrExrImage *exr;
    PrRect cells; /* the columns and rows of the chunks that are wanted */
    PrChunk *chunks;
    Read *reads;
    size_t read_count;
    size_t host_count;      /* the first chunks, which the host inflates; each has a read of its own */
    PrBufferRange verdicts; /* in the readback buffer */

    /* While the file is read. */
    PrInputFile file;
    uint8_t *upload;
} Decode;

/* The number in its part of one of the wanted chunks. */
static size_t numberOf(const Decode *decode, size_t index) {
    const PrExrLevel *level = decode->exr->level;
    size_t columns = (size_t)prRectWidth(decode->cells);
    return level->first_chunk + ((size_t)decode->cells.y0 + index / columns) * level->columns +
           (size_t)decode->cells.x0 + index % columns;
}

/* A load's rectangle, counted from the part's first pixel. */
static PrRect withinPart(const PrExrPart *part, PrRect rect) {
    return prRectMove(rect, part->display.x0 - part->data.x0, part->display.y0 - part->data.y0);
}

static PrRect cellsOf(const PrExrPart *part, const PrDeviceLoad *loads, size_t count) {
    PrRect all = {0};
    for (size_t i = 0; i < count; i++)
        all = prRectUnion(all, withinPart(part, loads[i].rect));
    return prRect(all.x0 / part->chunk_width, all.y0 / part->chunk_height,
                  (int32_t)prCeilDiv(all.x1, part->chunk_width),
                  (int32_t)prCeilDiv(all.y1, part->chunk_height));
}

/* Memory is planned before the file is read, so a chunk is taken to end where one of its neighbours in the
 * table starts. Failing that, it may be as large as it is raw. */
static uint64_t extentOf(const PrExrPart *part, size_t number, uint64_t most) {
    uint64_t after = number + 1 < part->chunk_count ? part->offsets[number + 1] - part->offsets[number] : 0;
    uint64_t before = number > 0 ? part->offsets[number - 1] - part->offsets[number] : 0;
    return after && after <= most ? after : before && before <= most ? before : most;
}

/* How many of a part's chunks the host inflates.
 *
 * ZIP: a GPU takes as many chunks at a time as it has multiprocessors, and a last wave of a few takes as long
 * as a full one. A 4K frame has 135 chunks, and an H100 has 132 of those. So the host takes a small
 * remainder.
 *
 * ZIPS: a chunk of one line hardly fills a workgroup, so each of the idle threads takes an eightieth. */
static size_t hostShare(const PrExrPart *part, size_t count, uint32_t threads) {
    enum { WAVE = 64, REMAINDER_SHARE = 16, THREAD_SHARE = 80, MOST_THREADS = 16 };
    if (part->compression == PR_EXR_ZIPS)
        return count * PR_MIN(threads, MOST_THREADS) / THREAD_SHARE;
    return part->compression == PR_EXR_ZIP && count % WAVE <= count / REMAINDER_SHARE ? count % WAVE : 0;
}

/* Gives each chunk its places, and gives the bytes of all of them, packed and raw. */
static void placeChunks(Decode *decode, uint64_t *packed_bytes, uint64_t *raw_bytes) {
    const PrExrPart *part = decode->work.part;
    Read *read = NULL;
    for (size_t i = 0; i < decode->work.count; i++) {
        size_t number = numberOf(decode, i);
        PrExrChunk chunk = prExrChunkAt(&decode->exr->file, part, number);
        uint64_t raw_size = prExrRawSize(part, chunk.rect), leader = chunk.leader_size + sizeof(uint32_t);
        uint64_t extent = i < decode->host_count ? leader + raw_size
                                                 : PR_MAX(extentOf(part, number, leader + raw_size), leader);
        if (!read || i <= decode->host_count || read->offset + read->size != part->offsets[number] ||
            read->size >= READ_BYTES) {
            *packed_bytes +=
                PR_EXR_SLACK; /* so that looking past a chunk never meets another thread's read */
            read = &decode->reads[decode->read_count++];
            *read = (Read){part->offsets[number], .at = *packed_bytes, .first = i};
        }
        read->size += extent;
        read->end = i + 1;
        decode->chunks[i] = (PrChunk){(uint32_t)(*packed_bytes + leader),
                                      (uint32_t)(extent - leader),
                                      (uint32_t)*raw_bytes,
                                      (uint32_t)raw_size,
                                      (uint32_t)prRectWidth(chunk.rect),
                                      (uint32_t)prRectHeight(chunk.rect)};
        decode->work.largest = PR_MAX(decode->work.largest, (uint32_t)raw_size);
        *packed_bytes += extent;
        *raw_bytes += prRoundUp(raw_size, 16);
    }
}

/* Checks the leader of a chunk that has been read, up to `read_end`, and notes the chunk's true size. */
static bool acceptChunk(const Decode *decode, size_t index, uint64_t read_end) {
    const PrChunkWork *work = &decode->work;
    PrChunk *chunk = &decode->chunks[index];
    PrExrChunk expected = prExrChunkAt(&decode->exr->file, work->part, numberOf(decode, index));
    const uint8_t *packed = decode->upload + work->packed.offset + chunk->packed_at;
    uint32_t size;
    memcpy(&size, packed - sizeof size, sizeof size);
    if (memcmp(packed - sizeof size - expected.leader_size, expected.leader, expected.leader_size) != 0 ||
        size == 0 || size > chunk->packed_size || (uint64_t)chunk->packed_at + size > read_end)
        return false;
    chunk->packed_size = size;
    return (size == chunk->raw_size || work->part->compression != PR_EXR_NONE) &&
           (!work->prepare || work->prepare(work, index, packed, decode->upload));
}

/* The device then takes the chunk for one that was stored uncompressed. */
static PrStatus inflateOnHost(const Decode *decode, size_t index, PrError *error) {
    PrExrScratch *scratch = prExrScratch();
    PrExrBytes raw;
    if (!scratch)
        return prOutOfMemory(error);
    PR_TRY(prExrReadRaw(&decode->file, &decode->exr->file, decode->work.part, numberOf(decode, index),
                        scratch, &raw, error));
    memcpy(decode->upload + decode->work.packed.offset + decode->chunks[index].packed_at, raw.data, raw.size);
    return PR_OK;
}

static PrStatus readChunks(void *user, size_t index, uint32_t seat, PrError *error) {
    (void)seat;
    const Decode *decode = user;
    if (index < decode->host_count)
        return inflateOnHost(decode, index, error);
    const Read *read = &decode->reads[index];
    uint64_t size = PR_MIN(read->size, decode->file.size - PR_MIN(read->offset, decode->file.size));
    PR_TRY(prInputFileRead(&decode->file, read->offset,
                           decode->upload + decode->work.packed.offset + read->at, size, error));
    for (size_t i = read->first; i < read->end; i++)
        if (!acceptChunk(decode, i, read->at + size))
            return PR_ERROR_BAD_FILE;
    return PR_OK;
}

static void readFile(void *user, uint8_t *upload, PrWorkers *workers, bool *declined) {
    Decode *decode = user;
    const PrImage *image = decode->image;
    PrError ignored;
    decode->upload = upload;
    PrStatus status = prInputFileOpen(&decode->file, image->path, image->stamp, &ignored);
    if (status == PR_OK) {
        status = prParallelFor(workers, decode->read_count, readChunks, decode, &ignored);
        status = prInputFileClose(&decode->file, image->stamp, status, &ignored);
    }
    memcpy(upload + decode->work.table.offset, decode->chunks, decode->work.count * sizeof(PrChunk));
    *declined = status != PR_OK;
}

static void checkVerdicts(void *user, const uint8_t *readback, bool *declined) {
    const Decode *decode = user;
    const uint32_t *verdicts = (const uint32_t *)(readback + decode->verdicts.offset);
    for (size_t i = 0; i < decode->work.count; i++)
        *declined |=
            decode->chunks[i].packed_size != decode->chunks[i].raw_size && verdicts[i] != PR_CHUNK_SOUND;
}

static void addUnpacking(PrTaskList *list, const Decode *decode, PrDeviceLoad *load) {
    const PrChunkWork *work = &decode->work;
    const PrExrPart *part = work->part;
    const PrExrSelection *selection = &((const PrExrImage *)load->image->state)->selection;
    PrRect rect = withinPart(part, load->rect);
    PrUnpackParams params = {
        .x = (uint32_t)(rect.x0 - decode->cells.x0 * part->chunk_width),
        .y = (uint32_t)(rect.y0 - decode->cells.y0 * part->chunk_height),
        .width = (uint32_t)prRectWidth(rect),
        .height = (uint32_t)prRectHeight(rect),
        .chunk_width = (uint32_t)part->chunk_width,
        .chunk_height = (uint32_t)part->chunk_height,
        .columns = (uint32_t)prRectWidth(decode->cells),
        .pixel_bytes = (uint32_t)prExrRawSize(part, prRect(0, 0, 1, 1)),
        .split = work->split,
        .to_float = load->image->spec.type == PR_SAMPLE_FLOAT,
    };
    for (size_t i = 0; i < 4; i++) {
        const PrExrChannel *channel = selection->channels[i];
        PrChannelPlace *place = &params.channels[i];
        place->type = channel ? channel->type : PR_CHANNEL_MISSING;
        if (i == PR_EXR_REMAINDER_SLOT && selection->exact_ids)
            place->type = PR_CHANNEL_REMAINDER;
        for (const PrExrChannel *other = selection->part->channels; channel && other < channel; other++)
            place->before += (uint32_t)prExrSampleSize(other->type);
    }
    load->pixels = prTasksTransient(list, "pixels", prPixelsBytes(load->image->spec.type, rect));
    prTasksAdd(list, &(PrTask){"exr_unpack.comp",
                               {(uint32_t)prCeilDiv(params.width, PR_TASK_GROUP_WIDTH),
                                (uint32_t)prCeilDiv(params.height, PR_TASK_GROUP_HEIGHT)},
                               .reads = {work->table, work->packed, work->raw},
                               .writes = {load->pixels},
                               &params,
                               sizeof params});
}

static bool isTaken(const PrExrSelection *selection) {
    const PrExrPart *part = selection->part;
    for (size_t i = 0; i < part->channel_count; i++)
        if (part->channels[i].x_sampling > 1 || part->channels[i].y_sampling > 1)
            return false;
    return !selection->luma_chroma && (part->compression == PR_EXR_NONE || decoders[part->compression]);
}

bool prExrDecodeOnDevice(PrTaskList *list, PrDeviceLoad *loads, size_t count) {
    const PrExrImage *exr = loads->image->state;
    const PrExrPart *part = exr->selection.part;
    Decode *decode = prTasksNew(list, Decode, 1);
    if (!decode || !isTaken(&exr->selection))
        return false;
    PrRect cells = cellsOf(part, loads, count);
    size_t chunk_count = prRectArea(cells);
    *decode = (Decode){.image = loads->image,
                       .exr = exr,
                       .cells = cells,
                       .chunks = prTasksNew(list, PrChunk, chunk_count),
                       .reads = prTasksNew(list, Read, chunk_count),
                       .host_count = hostShare(part, chunk_count, list->host_threads)};
    if (!decode->chunks || !decode->reads)
        return false;
    PrChunkWork *work = &decode->work;
    *work = (PrChunkWork){part, .chunks = decode->chunks, .count = chunk_count};
    uint64_t packed_bytes = 0, raw_bytes = 0;
    placeChunks(decode, &packed_bytes, &raw_bytes);
    work->table = prTasksUpload(list, chunk_count * sizeof(PrChunk));
    work->raw = work->packed = prTasksUpload(list, packed_bytes + PR_EXR_SLACK);
    bool compressed = part->compression != PR_EXR_NONE;
    if (compressed) {
        work->raw = prTasksTransient(list, "lines", raw_bytes);
        work->verdicts = prTasksZeros(list, "verdicts", chunk_count * sizeof(uint32_t));
        if (work->largest > PR_DEVICE_CHUNK_LIMIT || !decoders[part->compression](list, work))
            return false;
        decode->verdicts = prTasksSendBack(list, work->verdicts);
    }
    for (size_t i = 0; i < count; i++)
        addUnpacking(list, decode, &loads[i]);
    prTasksAddHostTask(list, &(PrHostTask){readFile, compressed ? checkVerdicts : NULL, decode});
    return true;
}
