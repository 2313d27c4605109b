// Radiance pictures.
// fuzz-module: image
// fuzz-seeds: tests/fuzz/seeds/*.hdr
#include "fuzz_image.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzzImage(data, size, "Radiance HDR", (PrImageChoice){0});
    return 0;
}
