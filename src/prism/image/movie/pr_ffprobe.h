/* Asking ffprobe about a file, and reading its answer. */
#pragma once

#include <jansson.h>

#include "image/movie/pr_ffmpeg.h"

/* Keeps ffmpeg to the containers of movies, since a playlist in disguise would make it open other files. */
#define PR_MOVIE_DEMUXERS "-format_whitelist", "mov,mxf,matroska"

/* Starts ffprobe on a file, with further options. */
PrStatus prFfprobeStart(PrFfmpeg *ffprobe, const char *path, const char *const *options, size_t count,
                        PrError *error);
#define prFfprobeAsk(ffprobe, path, error, ...)                                                              \
    prFfprobeStart(ffprobe, path, (const char *const[]){__VA_ARGS__},                                        \
                   PR_COUNT(((const char *const[]){__VA_ARGS__})), error)

/* Waits for its answer, which lives as long as the arena. */
PrStatus prFfprobeAnswer(PrFfmpeg *ffprobe, PrArena *arena, const json_t **answer, PrError *error);

/* These give "", 0 or NULL for what the answer lacks. */

static inline const char *prProbedText(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline int64_t prProbedNumber(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static inline const json_t *prProbedFirst(const json_t *object, const char *key) {
    return json_array_get(json_object_get(object, key), 0);
}

/* A tag of a stream or of the file. Matroska writes their names in capitals. */
const char *prProbedTag(const json_t *object, const char *name);

/* "24000/1001" or "4:3". Gives false unless both parts are positive. */
bool prProbedFraction(const json_t *object, const char *key, int32_t *above, int32_t *below);
