// DPX files.
// fuzz-module: image
// fuzz-seeds: tests/fuzz/seeds/*.dpx
#include "fuzz_image.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzzImage(data, size, "DPX", (PrImageChoice){0});
    return 0;
}
