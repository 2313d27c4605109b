/* Tells whether a file that was written earlier is still sound. */
#include "image/pr_verify.h"

#include <stdlib.h>
#include <unistd.h>

#include "image/pr_format_table.h"

enum { STRIP_BYTES = 128 << 20 };

static PrStatus decodeStrips(const char *path, PrArena *arena, PrWorkers *workers, PrError *error) {
    const PrImage *image;
    PR_TRY(prImageOpen(path, NULL, arena, &image, error));
    PrRect all = image->spec.data, strip = prRect(all.x0, all.y0, all.x1, all.y0 + 1);
    int32_t height = (int32_t)PR_MIN(STRIP_BYTES / PR_MAX(prPixelsBytes(image->spec.type, strip), 1),
                                     (uint64_t)prRectHeight(all));
    void *memory = malloc(prPixelsBytes(image->spec.type, strip) * (size_t)height);
    PrStatus status = memory ? PR_OK : prOutOfMemory(error);
    for (; status == PR_OK && strip.y0 < all.y1; strip.y0 = strip.y1) {
        strip.y1 = PR_MIN(strip.y0 + height, all.y1);
        PrPixels pixels = prPixelsPacked(memory, image->spec.type, strip);
        status = prImageLoad(image, &pixels, workers, error);
    }
    free(memory);
    return status;
}

static PrStatus countFrames(const char *path, const PrFileFormat *format, size_t wanted, PrError *error) {
    void *movie;
    int32_t count;
    PR_TRY(format->open_movie(path, &movie, &count, error));
    format->close_movie(movie);
    return (size_t)count >= wanted
               ? PR_OK
               : prFail(error, PR_ERROR_BAD_FILE, "it has %d of the %zu frames", count, wanted);
}

PrStatus prFileVerify(const char *path, size_t frame_count, PrWorkers *workers, PrError *error) {
    const PrFileFormat *format;
    PrInputFile file;
    PrArena arena = {0};
    PR_TRY(prFormatOfFile(path, &format, error));
    PR_TRY(prInputFileOpenAny(&file, path, error));
    PrStatus status = format->open_movie ? countFrames(path, format, frame_count, error)
                      : format->verify   ? format->verify(&file, &arena, workers, error)
                                         : decodeStrips(path, &arena, workers, error);
    close(file.descriptor);
    prArenaDestroy(&arena);
    return prBlameFile(path, status, error);
}
