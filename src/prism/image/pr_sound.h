/* Sound. Prism never holds any: a picture only says which stretch of which file plays during its frame, and a
 * movie's writer fetches those stretches. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Times are in seconds. */
typedef struct PrSound {
    const char *path; /* NULL for silence */
    double start, length;
    bool on_file_clock; /* `start` is a timestamp in the file; otherwise it counts from the file's start */
    double drift;       /* how far its movie's frames stray from an even rate, at most */
} PrSound;

/* Frames of a movie whose sound runs on without a cut. */
typedef struct PrSoundClip {
    PrSound sound; /* during all of them */
    size_t first_frame, frame_count;
} PrSoundClip;
