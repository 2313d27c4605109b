// KTX containers and block decoders. The last byte chooses the image.
// fuzz-module: image
// fuzz-seeds: tests/fuzz/seeds/*.ktx tests/fuzz/seeds/*.ktx2
#include "fuzz_image.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int last = size ? data[size - 1] : 0;
    fuzzImage(data, size, "KTX", (PrImageChoice){0});
    fuzzImage(data, size, "KTX",
              (PrImageChoice){.mip = last & 1, .array_layer = last >> 1 & 1, .face = last >> 2 & 1});
    return 0;
}
