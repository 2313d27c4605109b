/* Asks ffprobe about a file, and reads its answer. */
#include "image/movie/pr_ffprobe.h"

#include <stdlib.h>
#include <strings.h>

#include "base/pr_file.h"

enum { ANSWER_LIMIT = 1 << 28 };

PrStatus prFfprobeStart(PrFfmpeg *ffprobe, const char *path, const char *const *options, size_t count,
                        PrError *error) {
    PrCommand command = {.interruptible = true};
    prCommandAdd(&command, "ffprobe", "-v", "error", "-of", "json=compact=1");
    prCommandAddAll(&command, options, count);
    prCommandAddPath(&command, path);
    return prFfmpegStart(ffprobe, &command, error);
}

static void releaseAnswer(void *answer) {
    json_decref(answer);
}

PrStatus prFfprobeAnswer(PrFfmpeg *ffprobe, PrArena *arena, const json_t **answer, PrError *error) {
    PrBytes text;
    PrStatus status =
        prFileReadDescriptor(ffprobe->channel, "its list of frames", ANSWER_LIMIT, &text, error);
    if (status == PR_OK)
        status = prFfmpegFinish(ffprobe, error);
    prFfmpegStop(ffprobe);
    json_error_t failure;
    json_t *parsed = NULL;
    if (status == PR_OK && !(parsed = json_loadb((char *)text.data, text.size, 0, &failure)))
        status = prFail(error, PR_ERROR_IO, "cannot read ffprobe's answer: %s", failure.text);
    free(text.data);
    PR_TRY(status);
    *answer = parsed;
    return prArenaAdopt(arena, releaseAnswer, parsed) ? PR_OK : prOutOfMemory(error);
}

const char *prProbedTag(const json_t *object, const char *name) {
    const char *key;
    json_t *tags = json_object_get(object, "tags"), *value;
    json_object_foreach(tags, key, value) {
        if (strcasecmp(key, name) == 0)
            return prProbedText(tags, key);
    }
    return "";
}

bool prProbedFraction(const json_t *object, const char *key, int32_t *above, int32_t *below) {
    char *end;
    long first = strtol(prProbedText(object, key), &end, 10), second = *end ? strtol(end + 1, NULL, 10) : 0;
    if (first < 1 || second < 1 || first > INT32_MAX || second > INT32_MAX)
        return false;
    *above = (int32_t)first;
    *below = (int32_t)second;
    return true;
}
