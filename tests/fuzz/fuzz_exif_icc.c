// EXIF blocks, and what Prism does around Little CMS.
// fuzz-module: image
// fuzz-seeds: tests/fuzz/seeds/note.exif tests/fuzz/seeds/*.icc
#include <stdlib.h>

#include "color/pr_profile.h"
#include "fuzz.h"
#include "image/pr_exif.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static uint8_t exif[PR_EXIF_SIZE_LIMIT];
    PrArena arena = {0};
    PrImageSpec spec = {0};
    prExifParse(data, size, &(PrOrientation){0}, &spec, &arena);
    prExifMake(spec.metadata, exif);

    PrCube cube;
    PrBytes profile;
    prProfileTag(data, size, &arena, &spec.color);
    if (spec.color.kind == PR_COLOR_PROFILE && prProfileTables(&spec.color, &cube, NULL) == PR_OK)
        free(cube.storage);
    if (prProfileMake(&spec.color, false, &profile, NULL) == PR_OK)
        free(profile.data);
    prArenaDestroy(&arena);
    return 0;
}
