/* Reading, decompressing and compressing one chunk of an OpenEXR file. */
#pragma once

#include "image/exr/pr_exr.h"

PR_BEGIN_DECLS

typedef PR_ARRAY(uint8_t) PrExrBuffer;

/* A thread's working memory. It lasts as long as the thread, so frame after frame finds it mapped. */
typedef struct PrExrScratch {
    PrExrBuffer packed, predicted, raw; /* the stages of a chunk */
    PrExrBuffer rows, band, output;     /* for the callers of these functions */
    struct libdeflate_decompressor *inflater;
    struct libdeflate_compressor *deflater;
    int deflater_level;
    struct PrExrFastDeflater *fast_deflater;
} PrExrScratch;

/* NULL when memory runs out. */
PrExrScratch *prExrScratch(void);

typedef struct PrExrBytes {
    const uint8_t *data;
    size_t size;
} PrExrBytes;

/* Fails with PR_ERROR_BAD_FILE, for the chunk of that rectangle. */
PrStatus prExrDamaged(PrRect rect, PrError *error);

/* A chunk as it is stored, and uncompressed. Both last until the next call with that scratch. */
PrStatus prExrReadPacked(const PrInputFile *input, const PrExrFile *file, const PrExrPart *part, size_t index,
                         PrExrScratch *scratch, PrExrBytes *packed, PrError *error);
PrStatus prExrReadRaw(const PrInputFile *input, const PrExrFile *file, const PrExrPart *part, size_t index,
                      PrExrScratch *scratch, PrExrBytes *raw, PrError *error);

/* Compresses `rect` of a part into `packed`, which has room for `raw.size` bytes. What would not shrink is
 * stored as it is. `quality` is the write node's, or NAN. */
PrStatus prExrCompress(const PrExrPart *part, PrRect rect, double quality, PrExrBytes raw,
                       PrExrScratch *scratch, uint8_t *packed, size_t *packed_size, PrError *error);

/* DWA's own measure of loss. */
float prExrDwaLevel(double quality);

/* Converts `count` samples; a uint becomes the float of its value, and nothing becomes a uint. */
void prExrConvert(uint8_t *to, PrExrType to_type, const uint8_t *from, PrExrType from_type, size_t count);

/* For each uint, the float that must be added to its nearest float to give it back. */
void prExrRemainders(uint8_t *to, const uint8_t *integers, size_t count);

PR_END_DECLS
