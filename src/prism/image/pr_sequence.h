/* Frame ranges, file patterns, and the frames on disk. */
#pragma once

#include "allocators/pr_arena.h"

PR_BEGIN_DECLS

enum { PR_FRAME_LIMIT = 999999999, PR_FRAME_COUNT_LIMIT = 10000000 };

/* Ascending, with no frame twice. `items` is from malloc. */
typedef struct PrFrames {
    int32_t *items;
    size_t count, capacity;
} PrFrames;

/* Takes "7", "1-10", "1-10x2", "1-10:2", "1-3,7,9-12" and "-5--1". Leaves `frames` empty on failure. */
PrStatus prFramesParse(const char *text, PrFrames *frames, PrError *error);

/* As prFramesParse takes them: "1001-1002,1004". NULL when memory runs out. */
const char *prFramesText(const PrFrames *frames, PrArena *arena);

/* Likewise, the frames between the first and the last that are not among them; "" if there are none. */
const char *prFramesGaps(const PrFrames *frames, PrArena *arena);

/* The index of the first item that is not below `frame`; `count` if there is none. */
size_t prFramesSearch(const PrFrames *frames, int32_t frame);
bool prFramesContain(const PrFrames *frames, int32_t frame);

/* A pattern is a path whose last component holds a frame token: a run of # or @ (a digit each), %d, %04d,
 * $F or $F4. A minus sign counts as a digit. Only the last token stands for the frame, and
 * the @ of logo@2x.png is none. */
bool prIsPattern(const char *path);

/* Whether two paths have their frame tokens at the same bytes. */
bool prPatternsAlign(const char *path, const char *other);

/* For reading: whether it is a pattern and no file has that very name, as one may have take#2.png. */
bool prNamesSequence(const char *path);

/* The file of one frame; a path without a token stays as it is. NULL when memory runs out. */
const char *prPatternPath(const char *pattern, int32_t frame, PrArena *arena);

/* The frames whose files exist; none if the folder does not. */
PrStatus prPatternFrames(const char *pattern, PrFrames *frames, PrError *error);

PR_END_DECLS
