// The logic of the ZIP shaders, against zlib. The input is tried as a stream, and as bytes to deflate.
// fuzz-module: shaders
// fuzz-seeds: tests/fuzz/seeds/*.zlib
#include "device_codecs/against_zlib.h"
#include "fuzz.h"

enum { MOST_BYTES = 1 << 17 };

static void require(const char *fault) {
    if (fault) {
        fprintf(stderr, "%s\n", fault);
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static uint8_t inflated[MOST_BYTES];
    if (size < 2)
        return 0;
    /* The shader is told to expect as many bytes as zlib gets before it stops, so that it goes as far. */
    uLongf expected = sizeof inflated;
    uncompress(inflated, &expected, data, size);
    require(checkInflating(data, size, expected > 0 ? expected : size, false));
    size_t stream_size;
    require(checkDeflating(data, size / 2 * 2, size % 2, &stream_size));
    return 0;
}
