/* Reads raw frames from ffmpeg in its own container, NUT, which puts each one's timestamp before it. */
#pragma once

#include "image/movie/pr_ffmpeg.h"

enum { PR_NUT_CODES = 256, PR_NUT_PREFIXES = 128, PR_NUT_PREFIX_SIZE = 8 };

/* A stream of one track. Zero it before the first frame. */
typedef struct PrNut {
    bool begun;
    double tick; /* seconds */
    int64_t width, height;
    int64_t last_time;
    unsigned short_time_bits;

    /* A frame's first byte picks a row of defaults for its header. */
    struct PrNutCode {
        uint64_t flags, size_unit, size_rest, reserved, prefix;
        int64_t time_step;
    } codes[PR_NUT_CODES];

    /* Common first bytes of frames, which a small frame may leave out. */
    struct PrNutPrefix {
        uint8_t size, bytes[PR_NUT_PREFIX_SIZE];
    } prefixes[PR_NUT_PREFIXES];
} PrNut;

/* Receives the next frame, which must have `size` bytes, and gives the time at which it is shown. */
PrStatus prNutReceive(PrNut *nut, PrFfmpeg *ffmpeg, uint8_t *frame, size_t size, double *seconds,
                      PrError *error);
