/* Reads and inflates the rows of a mip level of a KTX file. */
#include "image/ktx/pr_ktx_stream.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <zstd.h>

#include "base/pr_bytes.h"

enum { BUFFER_SIZE = 1 << 17, LARGEST_WINDOW_LOG = 31 };

struct PrKtxStream {
    const PrKtx *ktx;
    const PrInputFile *file;
    uint32_t mip;
    PrKtxLevel level;

    /* The rest is for a compressed level. */
    ZSTD_DCtx *zstd; /* or else `zlib` */
    struct inflate_state zlib;
    uint64_t taken, given; /* bytes of the file, and inflated ones */
    bool ended;
    ZSTD_inBuffer in; /* over `stored` */
    uint8_t stored[BUFFER_SIZE], inflated[BUFFER_SIZE];
};

PrStatus prKtxStreamOpen(const PrKtx *ktx, const PrInputFile *file, uint32_t mip, PrKtxStream **stream,
                         PrError *error) {
    PrKtxStream *made = *stream = calloc(1, sizeof *made);
    if (!made || (ktx->scheme == PR_KTX_ZSTD && !(made->zstd = ZSTD_createDCtx())))
        return prOutOfMemory(error);
    made->ktx = ktx;
    made->file = file;
    made->mip = mip;
    made->level = prKtxLevel(ktx, mip);
    if (made->zstd)
        ZSTD_DCtx_setParameter(made->zstd, ZSTD_d_windowLogMax, LARGEST_WINDOW_LOG);
    isal_inflate_init(&made->zlib);
    made->zlib.crc_flag = ISAL_ZLIB;
    return PR_OK;
}

void prKtxStreamClose(PrKtxStream *stream) {
    if (stream)
        ZSTD_freeDCtx(stream->zstd);
    free(stream);
}

static PrStatus damaged(const PrKtxStream *stream, PrError *error) {
    return prFail(error, PR_ERROR_BAD_FILE, "mip level %u of the KTX file is damaged", stream->mip);
}

static bool stepZstd(PrKtxStream *stream, ZSTD_outBuffer *out) {
    size_t pending = ZSTD_decompressStream(stream->zstd, out, &stream->in);
    stream->ended = pending == 0;
    return !ZSTD_isError(pending);
}

static bool stepZlib(PrKtxStream *stream, ZSTD_outBuffer *out) {
    struct inflate_state *zlib = &stream->zlib;
    zlib->next_in = stream->stored + stream->in.pos;
    zlib->avail_in = stream->in.size - stream->in.pos;
    zlib->next_out = out->dst;
    zlib->avail_out = out->size;
    int code = isal_inflate(zlib);
    stream->in.pos = stream->in.size - zlib->avail_in;
    out->pos = out->size - zlib->avail_out;
    stream->ended = zlib->block_state == ISAL_BLOCK_FINISH;
    return code == ISAL_DECOMP_OK;
}

/* Inflates up to `most` bytes into the stream's own buffer, and fails if it can get no further. */
static PrStatus step(PrKtxStream *stream, size_t most, size_t *got, PrError *error) {
    ZSTD_inBuffer *in = &stream->in;
    if (in->pos == in->size) {
        *in = (ZSTD_inBuffer){stream->stored,
                              PR_MIN(stream->ktx->levels[stream->mip].size - stream->taken, BUFFER_SIZE)};
        PR_TRY(prInputFileRead(stream->file, stream->ktx->levels[stream->mip].at + stream->taken,
                               stream->stored, in->size, error));
        stream->taken += in->size;
    }
    size_t before = in->pos;
    bool had_ended = stream->ended;
    ZSTD_outBuffer out = {stream->inflated, PR_MIN(most, BUFFER_SIZE)};
    bool sound = stream->zstd ? stepZstd(stream, &out) : stepZlib(stream, &out);
    stream->given += *got = out.pos;
    bool moved = out.pos || in->pos > before || (stream->ended && !had_ended);
    return sound && moved ? PR_OK : damaged(stream, error);
}

static PrStatus inflateRange(PrKtxStream *stream, uint64_t start, uint64_t end, uint8_t *into,
                             PrError *error) {
    size_t got;
    while (stream->given < start)
        PR_TRY(step(stream, start - stream->given, &got, error));
    for (; stream->given < end; into += got) {
        PR_TRY(step(stream, end - stream->given, &got, error));
        memcpy(into, stream->inflated, got);
    }
    while (stream->given == stream->level.bytes && !stream->ended) /* the checksum comes last */
        PR_TRY(step(stream, 1, &got, error));
    return stream->given == end ? PR_OK : damaged(stream, error);
}

PrStatus prKtxStreamRead(PrKtxStream *stream, size_t first, size_t count, void *into, PrError *error) {
    const PrKtx *ktx = stream->ktx;
    size_t size = stream->level.row_bytes, stride = prRoundUp(size, ktx->row_alignment);
    if (ktx->scheme != PR_KTX_PLAIN)
        return inflateRange(stream, first * size, (first + count) * size, into, error);
    for (size_t row = 0, together = stride == size ? count : 1; row < count; row += together)
        PR_TRY(prInputFileRead(stream->file, ktx->levels[stream->mip].at + (first + row) * stride,
                               (uint8_t *)into + row * size, together * size, error));
    if (ktx->swapped_word > 1)
        prSwapWords(into, count * size, ktx->swapped_word);
    return PR_OK;
}

PrStatus prKtxReadRows(const PrKtx *ktx, const PrInputFile *file, uint32_t mip, size_t first, size_t count,
                       void *into, PrError *error) {
    PrKtxStream *stream;
    PrStatus status = prKtxStreamOpen(ktx, file, mip, &stream, error);
    if (status == PR_OK)
        status = prKtxStreamRead(stream, first, count, into, error);
    prKtxStreamClose(stream);
    return status;
}
