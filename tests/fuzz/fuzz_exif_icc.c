// EXIF blocks and ICC profiles.
// fuzz-module: image
// fuzz-seeds: tests/fuzz/seeds/note.exif tests/fuzz/seeds/p3.icc
#include "color/pr_icc.h"
#include "fuzz.h"
#include "image/pr_exif.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    PrArena arena = {0};
    prExifParse(data, size, &(PrOrientation){0}, &arena, &(const PrMetadata *){NULL});
    prArenaDestroy(&arena);
    PrColorTag tag = prIccParse(data, size);
    prIccMake(&tag, false, (uint8_t[PR_ICC_SIZE_LIMIT]){0});
    return 0;
}
