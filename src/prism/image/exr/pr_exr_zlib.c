/* The zlib streams in EXR chunks, through whichever coder is fastest for the job. */
#include "image/exr/pr_exr_zlib.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <stdlib.h>

#include "image/exr/pr_exr_inflate.h"

typedef struct PrExrFastDeflater {
    struct isal_zstream stream;
    uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
} PrExrFastDeflater;

PrStatus prExrInflate(PrExrBytes packed, uint8_t *to, size_t size, PrRect rect, PrExrScratch *scratch,
                      PrError *error) {
    if (prExrInflateGrain(packed, to, size, scratch))
        return PR_OK;
    if (!scratch->inflater && !(scratch->inflater = libdeflate_alloc_decompressor()))
        return prOutOfMemory(error);
    enum libdeflate_result result =
        libdeflate_zlib_decompress(scratch->inflater, packed.data, packed.size, to, size, NULL);
    return result == LIBDEFLATE_SUCCESS ? PR_OK : prExrDamaged(rect, error);
}

/* ISA-L's main loop has a fault: when it begins a stream it hashes the address of its own state, so once in
 * some thousand addresses it finds another match. So the stream begins with a piece that is too short for
 * that loop, yet long enough to count as history, which takes five bytes. */
enum { OPENING_BYTES = 8 };

static size_t deflateFast(PrExrFastDeflater *deflater, PrExrBytes bytes, uint8_t *to, size_t room) {
    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = deflater->tables;
    stream->level_buf_size = sizeof deflater->tables;
    stream->gzip_flag = IGZIP_ZLIB;
    stream->next_in = (uint8_t *)bytes.data;
    stream->avail_in = (uint32_t)PR_MIN(bytes.size, OPENING_BYTES);
    stream->next_out = to;
    stream->avail_out = (uint32_t)room;
    stream->flush = SYNC_FLUSH;
    if (isal_deflate(stream) != COMP_OK || stream->avail_out == 0)
        return 0;
    stream->avail_in = (uint32_t)bytes.size - stream->total_in;
    stream->flush = NO_FLUSH;
    stream->end_of_stream = 1;
    return isal_deflate(stream) == COMP_OK && stream->internal_state.state == ZSTATE_END ? stream->total_out
                                                                                         : 0;
}

PrStatus prExrDeflate(PrExrBytes bytes, int level, uint8_t *to, size_t *packed_size, PrExrScratch *scratch,
                      PrError *error) {
    if (level == 0) {
        if (!scratch->fast_deflater && !(scratch->fast_deflater = malloc(sizeof(PrExrFastDeflater))))
            return prOutOfMemory(error);
        *packed_size = deflateFast(scratch->fast_deflater, bytes, to, *packed_size);
        return PR_OK;
    }
    if (!scratch->deflater || scratch->deflater_level != level) {
        libdeflate_free_compressor(scratch->deflater);
        scratch->deflater_level = level;
        if (!(scratch->deflater = libdeflate_alloc_compressor(level)))
            return prOutOfMemory(error);
    }
    *packed_size = libdeflate_zlib_compress(scratch->deflater, bytes.data, bytes.size, to, *packed_size);
    return PR_OK;
}
