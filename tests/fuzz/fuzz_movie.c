// What Prism itself parses of a movie: the lengths in its container, and its timecode.
// fuzz-module: image
// fuzz-seeds: tests/fuzz/seeds/*.movie
#include <stdio.h>
#include <stdlib.h>

#include "fuzz.h"
#include "image/movie/pr_movie.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = fuzzFile(data, size, "");
    uint64_t stamp;
    PrInputFile file;
    if (prFileStamp(path, &stamp, NULL) == PR_OK && prInputFileOpen(&file, path, stamp, NULL) == PR_OK)
        prInputFileClose(&file, stamp, prMovieCheckWhole(&file, NULL), NULL);

    char text[16];
    snprintf(text, sizeof text, "%.*s", (int)(size % sizeof text), (const char *)data);
    PrTimecode timecode;
    if (!prTimecodeParse(text, &timecode))
        return 0;
    PrRate rate = {data[size - 1], 1};
    if (prTimecodeFits(timecode, rate) &&
        !prTimecodeFits(prTimecodeAfter(timecode, rate, (int64_t)size * 997 - 100000), rate))
        abort();
    return 0;
}
