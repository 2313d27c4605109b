/* ISA-L's quick deflate, made to give the same bytes every time. */
#include "image/pr_deflate.h"

#include "base/pr_util.h"

/* ISA-L's main loop has a fault: when it begins a stream it hashes the address of its own state, so once in
 * some thousand addresses it finds another match. So the stream begins with a piece that is too short for
 * that loop, yet long enough to count as history, which takes five bytes. */
enum { OPENING_BYTES = 8 };

size_t prDeflate(PrDeflater *deflater, PrDeflateKind kind, const uint8_t *bytes, size_t size, uint8_t *to,
                 size_t room) {
    bool complete = kind == PR_DEFLATE_ZLIB_STREAM;
    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_init(stream);
    stream->level = complete ? 1 : 2;
    stream->level_buf = deflater->tables;
    stream->level_buf_size = complete ? ISAL_DEF_LVL1_DEFAULT : ISAL_DEF_LVL2_DEFAULT;
    stream->gzip_flag = complete ? IGZIP_ZLIB : IGZIP_DEFLATE;
    stream->next_in = (uint8_t *)bytes;
    stream->avail_in = (uint32_t)PR_MIN(size, OPENING_BYTES);
    stream->next_out = to;
    stream->avail_out = (uint32_t)room;
    stream->flush = SYNC_FLUSH;
    if (isal_deflate(stream) != COMP_OK || stream->avail_out == 0)
        return 0;
    stream->avail_in = (uint32_t)size - stream->total_in;
    stream->flush = complete ? NO_FLUSH : SYNC_FLUSH;
    stream->end_of_stream = complete;
    if (isal_deflate(stream) != COMP_OK)
        return 0;
    bool fits = complete ? stream->internal_state.state == ZSTATE_END : stream->avail_out > 0;
    return fits ? stream->total_out : 0;
}
