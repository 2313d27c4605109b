// Targa files.
// fuzz-module: image
// fuzz-seeds: tests/fuzz/seeds/*.tga tests/fuzz/seeds/*.tpic
#include "fuzz_image.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzzImage(data, size, "Targa", (PrImageChoice){0});
    return 0;
}
