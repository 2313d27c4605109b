// What Prism does around libspng, libjpeg and libtiff.
// fuzz-module: image
// fuzz-seeds: tests/fuzz/seeds/*.png tests/fuzz/seeds/*.jpg tests/fuzz/seeds/*.tif
#include "fuzz_image.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzzImage(data, size, "PNG", (PrImageChoice){0});
    fuzzImage(data, size, "JPEG", (PrImageChoice){0});
    fuzzImage(data, size, "TIFF", (PrImageChoice){0});
    return 0;
}
