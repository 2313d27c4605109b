/* What all of the EXR codecs share: a thread's working memory, and the error for a damaged chunk. */
#pragma once

#include "image/exr/pr_exr.h"

PR_BEGIN_DECLS

/* Prism's decoders move whole words and vectors. So they read up to this many bytes past the end of their
 * input, and write as many past the end of their output. Whatever is there has no effect. */
enum { PR_EXR_SLACK = 64 };

typedef PR_ARRAY(uint8_t) PrExrBuffer;

/* A thread's working memory. It lasts as long as the thread, so frame after frame finds it mapped. */
typedef struct PrExrScratch {
    PrExrBuffer packed, predicted, raw; /* the stages of a chunk */
    PrExrBuffer tables, symbols;        /* of the codec at work */
    PrExrBuffer rows, band, output;     /* for the callers of the codecs */
    struct libdeflate_decompressor *inflater;
    struct libdeflate_compressor *deflater;
    int deflater_level;
    struct PrDeflater *fast_deflater;
} PrExrScratch;

/* NULL when memory runs out. */
PrExrScratch *prExrScratch(void);

/* Gives room for `size` bytes and PR_EXR_SLACK more, or NULL when memory runs out. */
static inline void *prExrRoom(PrExrBuffer *buffer, size_t size) {
    return prArrayReserve(buffer, size + PR_EXR_SLACK) ? buffer->items : NULL;
}

typedef struct PrExrBytes {
    const uint8_t *data;
    size_t size;
} PrExrBytes;

/* Fails with PR_ERROR_BAD_FILE, for the chunk of that rectangle. */
PrStatus prExrDamaged(PrRect rect, PrError *error);

/* Whether every channel has a sample at every pixel. Prism's PIZ and DWA coders take only such parts. */
bool prExrIsFullySampled(const PrExrPart *part);

PR_END_DECLS
