/* Reading, decompressing and compressing one chunk of an OpenEXR file. */
#include "image/exr/pr_exr_codec.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "image/exr/pr_exr_grain.h"
#include "image/exr/pr_exr_library.h"
#include "image/exr/pr_exr_rows.h"
#include "image/pr_samples.h"

typedef struct PrExrFastDeflater {
    struct isal_zstream stream;
    uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
} PrExrFastDeflater;

static pthread_key_t scratch_key;
static bool has_scratch_key;

static void destroyScratch(void *object) {
    PrExrScratch *scratch = object;
    PrExrBuffer buffers[] = {scratch->packed, scratch->predicted, scratch->raw,
                             scratch->rows,   scratch->band,      scratch->output};
    for (size_t i = 0; i < PR_COUNT(buffers); i++)
        free(buffers[i].items);
    libdeflate_free_decompressor(scratch->inflater);
    libdeflate_free_compressor(scratch->deflater);
    free(scratch->fast_deflater);
    free(scratch);
}

static void createScratchKey(void) {
    has_scratch_key = pthread_key_create(&scratch_key, destroyScratch) == 0;
}

PrExrScratch *prExrScratch(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, createScratchKey);
    if (!has_scratch_key)
        return NULL;
    PrExrScratch *scratch = pthread_getspecific(scratch_key);
    if (!scratch && (scratch = calloc(1, sizeof *scratch)) &&
        pthread_setspecific(scratch_key, scratch) != 0) {
        free(scratch);
        return NULL;
    }
    return scratch;
}

PrStatus prExrCheckCompression(unsigned compression, PrError *error) {
    if (compression >= PR_EXR_COMPRESSION_COUNT)
        return prFail(error, PR_ERROR_UNSUPPORTED, "compression number %u is unknown", compression);
    if (compression >= PR_EXR_HTJ2K256 && !PR_EXR_HAS_HTJ2K)
        return prFail(
            error, PR_ERROR_UNSUPPORTED,
            "HTJ2K compression needs OpenEXR 3.4, and Prism is linked with " OPENEXR_VERSION_STRING);
    return PR_OK;
}

PrStatus prExrDamaged(PrRect rect, PrError *error) {
    return prFail(error, PR_ERROR_BAD_FILE, "the pixels from line %d on are damaged", rect.y0);
}

PrStatus prExrReadPacked(const PrInputFile *input, const PrExrFile *file, const PrExrPart *part, size_t index,
                         PrExrScratch *scratch, PrExrBytes *packed, PrError *error) {
    PrExrChunk chunk = prExrChunkAt(file, part, index);
    uint32_t size;
    size_t start = chunk.leader_size + sizeof size, most = prExrRawSize(part, chunk.rect);
    if (!prArrayReserve(&scratch->packed, start + most))
        return prOutOfMemory(error);
    uint8_t *bytes = scratch->packed.items;

    /* A chunk usually ends where the next one starts, and then one read is enough. */
    uint64_t offset = part->offsets[index];
    uint64_t gap = index + 1 < part->chunk_count ? part->offsets[index + 1] - offset : 0;
    size_t read = gap > start && gap <= start + most ? gap : start;
    PR_TRY(prInputFileRead(input, offset, bytes, read, error));
    memcpy(&size, bytes + chunk.leader_size, sizeof size);
    if (memcmp(bytes, chunk.leader, chunk.leader_size) != 0 || size > most)
        return prExrDamaged(chunk.rect, error);
    *packed = (PrExrBytes){bytes + start, size};
    return start + size > read
               ? prInputFileRead(input, offset + read, bytes + read, start + size - read, error)
               : PR_OK;
}

/* A count n >= 0 repeats the next byte n + 1 times; a negative one copies -n bytes. */
static bool expandRuns(PrExrBytes packed, uint8_t *to, size_t size) {
    const uint8_t *from = packed.data, *from_end = from + packed.size, *to_end = to + size;
    while (from < from_end) {
        bool literal = *from > 127;
        size_t count = literal ? 256u - *from : *from + 1u, taken = literal ? count : 1;
        if (taken > (size_t)(from_end - ++from) || count > (size_t)(to_end - to))
            return false;
        if (literal)
            memcpy(to, from, count);
        else
            memset(to, *from, count);
        from += taken;
        to += count;
    }
    return to == to_end;
}

static bool startsRun(const uint8_t *from, size_t at, size_t size) {
    return at + 2 < size && from[at] == from[at + 1] && from[at] == from[at + 2];
}

/* This and the two below give the packed size, or 0 if it is not below `size`. */
static size_t packRuns(const uint8_t *from, size_t size, uint8_t *to) {
    size_t used = 0;
    for (size_t at = 0, count = 1; at < size; at += count, count = 1) {
        bool run = startsRun(from, at, size);
        while (count < 127 && at + count < size &&
               (run ? from[at + count] == from[at] : !startsRun(from, at + count, size)))
            count++;
        size_t taken = run ? 1 : count;
        if (used + 1 + taken >= size)
            return 0;
        to[used] = (uint8_t)(run ? count - 1 : 256 - count);
        memcpy(to + used + 1, from + at, taken);
        used += 1 + taken;
    }
    return used;
}

static size_t deflateFast(PrExrFastDeflater *deflater, uint8_t *from, size_t size, uint8_t *to) {
    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_stateless_init(stream);
    stream->level = 1;
    stream->level_buf = deflater->tables;
    stream->level_buf_size = sizeof deflater->tables;
    stream->gzip_flag = IGZIP_ZLIB;
    stream->end_of_stream = 1;
    stream->next_in = from;
    stream->avail_in = (uint32_t)size;
    stream->next_out = to;
    stream->avail_out = (uint32_t)size - 1;
    return isal_deflate_stateless(stream) == COMP_OK ? stream->total_out : 0;
}

/* In wider samples, noisy and quiet bytes take turns, and one code for both would suit neither. */
static bool isAllHalf(const PrExrPart *part) {
    for (size_t i = 0; i < part->channel_count; i++)
        if (part->channels[i].type != PR_EXR_HALF)
            return false;
    return true;
}

/* Up to quality 50, the encoder for grain or else ISA-L; above it, libdeflate from level 3 to 12. */
static PrStatus deflate(const PrExrPart *part, PrExrScratch *scratch, double quality, size_t size,
                        uint8_t *to, size_t *packed_size, PrError *error) {
    if (!(quality > 50) && isAllHalf(part) && prExrIsGrainy(scratch->predicted.items, size)) {
        *packed_size = prExrDeflateGrain(scratch->predicted.items, size, to);
        return PR_OK;
    }
    if (!(quality > 50)) {
        if (!scratch->fast_deflater && !(scratch->fast_deflater = malloc(sizeof(PrExrFastDeflater))))
            return prOutOfMemory(error);
        *packed_size = deflateFast(scratch->fast_deflater, scratch->predicted.items, size, to);
        return PR_OK;
    }
    int level = 2 + (int)ceil((quality - 50) / 5);
    if (!scratch->deflater || scratch->deflater_level != level) {
        libdeflate_free_compressor(scratch->deflater);
        scratch->deflater_level = level;
        if (!(scratch->deflater = libdeflate_alloc_compressor(level)))
            return prOutOfMemory(error);
    }
    *packed_size = libdeflate_zlib_compress(scratch->deflater, scratch->predicted.items, size, to, size - 1);
    return PR_OK;
}

PrStatus prExrReadRaw(const PrInputFile *input, const PrExrFile *file, const PrExrPart *part, size_t index,
                      PrExrScratch *scratch, PrExrBytes *raw, PrError *error) {
    PrRect rect = prExrChunkAt(file, part, index).rect;
    size_t size = prExrRawSize(part, rect);
    PR_TRY(prExrReadPacked(input, file, part, index, scratch, raw, error));
    PrExrBytes packed = *raw;
    if (packed.size == size)
        return PR_OK;
    if (part->compression == PR_EXR_NONE || packed.size == 0)
        return prExrDamaged(rect, error);
    if (!prArrayReserve(&scratch->raw, size))
        return prOutOfMemory(error);
    *raw = (PrExrBytes){scratch->raw.items, size};
    if (part->compression >= PR_EXR_PIZ)
        return prExrLibraryDecompress(part, rect, packed, scratch->raw.items, error);

    if (!prArrayReserve(&scratch->predicted, size) ||
        (!scratch->inflater && !(scratch->inflater = libdeflate_alloc_decompressor())))
        return prOutOfMemory(error);
    uint8_t *predicted = scratch->predicted.items;
    if (part->compression == PR_EXR_RLE
            ? !expandRuns(packed, predicted, size)
            : libdeflate_zlib_decompress(scratch->inflater, packed.data, packed.size, predicted, size,
                                         NULL) != LIBDEFLATE_SUCCESS)
        return prExrDamaged(rect, error);
    prExrUnpredict(scratch->raw.items, predicted, size);
    return PR_OK;
}

float prExrDwaLevel(double quality) {
    return isnan(quality) ? 45.0f : (float)(3 * (100 - quality));
}

PrStatus prExrCompress(const PrExrPart *part, PrRect rect, double quality, PrExrBytes raw,
                       PrExrScratch *scratch, uint8_t *packed, size_t *packed_size, PrError *error) {
    *packed_size = raw.size;
    if (part->compression >= PR_EXR_PIZ) {
        PR_TRY(
            prExrLibraryCompress(part, rect, prExrDwaLevel(quality), raw.data, packed, packed_size, error));
    } else if (part->compression != PR_EXR_NONE && raw.size > 0) {
        if (!prArrayReserve(&scratch->predicted, raw.size))
            return prOutOfMemory(error);
        prExrPredict(scratch->predicted.items, raw.data, raw.size);
        if (part->compression == PR_EXR_RLE)
            *packed_size = packRuns(scratch->predicted.items, raw.size, packed);
        else
            PR_TRY(deflate(part, scratch, quality, raw.size, packed, packed_size, error));
    }
    if (*packed_size == 0 || *packed_size == raw.size) {
        memcpy(packed, raw.data, raw.size);
        *packed_size = raw.size;
    }
    return PR_OK;
}

static PrSampleType sampleType(PrExrType type) {
    return type == PR_EXR_HALF ? PR_SAMPLE_HALF : PR_SAMPLE_FLOAT;
}

void prExrConvert(uint8_t *to, PrExrType to_type, const uint8_t *from, PrExrType from_type, size_t count) {
    if (from_type != PR_EXR_UINT || to_type == PR_EXR_UINT) {
        prSamplesConvert(to, sampleType(to_type), from, sampleType(from_type), count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t integer;
        memcpy(&integer, from + 4 * i, 4);
        float value = (float)integer;
        memcpy(to + 4 * i, &value, 4);
    }
}

void prExrRemainders(uint8_t *to, const uint8_t *integers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t integer;
        memcpy(&integer, integers + 4 * i, 4);
        float remainder = (float)((double)integer - (float)integer);
        memcpy(to + 4 * i, &remainder, 4);
    }
}
