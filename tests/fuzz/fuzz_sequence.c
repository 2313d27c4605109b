// Frame ranges, file patterns and timecodes. What is printed of one must parse to the same again.
// fuzz-module: image
#include "fuzz.h"

#include <string.h>

#include "image/pr_sequence.h"

static void checkRange(const char *text, PrArena *arena) {
    PrFrames frames, again;
    if (prFramesParse(text, &frames, &(PrError){0}) != PR_OK)
        return;
    if (prFramesParse(prFramesText(&frames, arena), &again, NULL) != PR_OK || again.count != frames.count ||
        memcmp(again.items, frames.items, frames.count * sizeof *frames.items) != 0 ||
        !prFramesGaps(&frames, arena))
        abort();
    free(frames.items);
    free(again.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size), timecode[PR_TIMECODE_SIZE];
    PrArena arena = {0};
    uint32_t packed, again;
    checkRange(text, &arena);
    if ((prPatternPath(text, -1001, &arena) != text) != prIsPattern(text))
        abort();
    if (prTimecodePack(text, &packed) &&
        (!prTimecodePack(prTimecodeUnpack(packed, timecode), &again) || again != packed))
        abort();
    prArenaDestroy(&arena);
    free(text);
    return 0;
}
