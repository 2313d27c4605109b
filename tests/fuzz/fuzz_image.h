/* Opens and loads a fuzzer's input as an image file. */
#pragma once

#include <string.h>

#include "fuzz.h"
#include "image/pr_format_table.h"

/* Loads the bottom right of the image, all of a small one, if the file is of the format with that name. */
static inline void fuzzImage(const uint8_t *data, size_t size, const char *format_name,
                             PrImageChoice choice) {
    enum { SIDE = 64, AREA_LIMIT = 1 << 22 };
    static float pixels[SIDE * SIDE][4];
    const char *path = fuzzFile(data, size, "");
    const PrFileFormat *format;
    if (prFormatOfFile(path, &format, NULL) != PR_OK || strcmp(format->name, format_name) != 0)
        return;
    PrArena arena = {0};
    PrError error;
    const PrImage *image;
    bool opened = prImageOpen(path, &choice, &arena, &image, &error) == PR_OK;
    for (; opened && image && prRectArea(image->spec.data) <= AREA_LIMIT; image = image->chroma[0]) {
        PrRect all = image->spec.data, corner = {all.x1 - SIDE, all.y1 - SIDE, all.x1, all.y1};
        PrPixels into = prPixelsPacked(pixels, image->spec.type, prRectIntersect(all, corner));
        prImageLoad(image, &into, NULL, &error);
    }
    prArenaDestroy(&arena);
}
