// Single chunks through Prism's own decoders for zlib and PIZ. Whole files seldom get a fuzzer this far.
// fuzz-module: image
// fuzz-seeds: tests/fuzz/seeds/*.chunk
#include <libdeflate.h>
#include <string.h>

#include "fuzz.h"
#include "image/exr/pr_exr_inflate.h"
#include "image/exr/pr_exr_piz.h"

/* The stream is padded to the size from which the decoder takes it. What that accepts, libdeflate must too.
 */
static void inflate(const uint8_t *data, size_t size) {
    enum { PADDED = 16 << 10, RAW = 20000 };
    size_t padded = PR_MAX(size, PADDED);
    uint8_t *stream = calloc(padded + PR_EXR_SLACK, 1), *got = malloc(RAW + PR_EXR_SLACK), wanted[RAW];
    struct libdeflate_decompressor *judge = libdeflate_alloc_decompressor();
    memcpy(stream, data, size);
    if (prExrInflateGrain((PrExrBytes){stream, padded}, got, RAW, prExrScratch()) &&
        (libdeflate_zlib_decompress(judge, stream, padded, wanted, RAW, NULL) != LIBDEFLATE_SUCCESS ||
         memcmp(got, wanted, RAW) != 0))
        abort();
    libdeflate_free_decompressor(judge);
    free(stream), free(got);
}

static void decodePiz(const uint8_t *data, size_t size) {
    PrExrChannel channels[] = {{"A", PR_EXR_HALF, 1, 1}, {"Z", PR_EXR_FLOAT, 1, 1}};
    PrExrPart part = {.channels = channels, .channel_count = PR_COUNT(channels)};
    PrRect rect = {0, 0, 37, 21};
    uint8_t *packed = calloc(size + PR_EXR_SLACK, 1), *raw = malloc(prExrRawSize(&part, rect));
    PrError error;
    memcpy(packed, data, size);
    prExrPizDecompress(&part, rect, (PrExrBytes){packed, size}, raw, prExrScratch(), &error);
    free(packed), free(raw);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    inflate(data, size);
    decodePiz(data, size);
    return 0;
}
