/* The parts of the movie formats. */
#pragma once

#include "image/pr_format.h"

typedef enum PrContainer { PR_CONTAINER_MOV, PR_CONTAINER_MP4, PR_CONTAINER_MXF } PrContainer;

/* Each recognizes a container by the first bytes of a file. */
bool prMovieIsMp4(const uint8_t *start);
bool prMovieIsQuickTime(const uint8_t *start);
bool prMovieIsMxf(const uint8_t *start);
bool prMovieIsMatroska(const uint8_t *start);

/* Fails if the container's own lengths reach past the end of the file. ffmpeg would play what is left. */
PrStatus prMovieCheckWhole(const PrInputFile *file, PrError *error);

/* Reading. */

/* Limits ffmpeg to the containers of movies, since a playlist in disguise would make it open other files. */
#define PR_MOVIE_DEMUXERS "-format_whitelist", "mov,mxf,matroska"

/* Times are in the stream's ticks. */
typedef struct PrMovieFrame {
    int64_t shown;
    int64_t seek; /* from where it can be decoded */
} PrMovieFrame;

/* What ffprobe says of a movie's first picture stream. */
typedef struct PrMovieFacts {
    PrImageSpec spec; /* without metadata */
    const char *codec, *timecode;
    const char *matrix;   /* that an untagged Y'CbCr stream is taken to have; NULL for any other */
    bool rgb, odd_chroma; /* the latter if the size is no multiple of the chroma's subsampling */
    int32_t rate[2];      /* frames a second, as a fraction; 0 if not known */
    double tick;          /* seconds */
    PrMovieFrame *frames; /* in the order shown */
    int32_t frame_count;
} PrMovieFacts;

PrStatus prMovieProbe(const char *path, PrArena *arena, PrMovieFacts *facts, PrError *error);

PrStatus prMovieOpen(const char *path, void **movie, int32_t *frame_count, PrError *error);
void prMovieClose(void *movie);
PrStatus prMovieOpenFrame(PrImage *image, const PrInputFile *file, PrArena *arena, PrError *error);
PrStatus prMovieLoad(const PrImage *image, const PrInputFile *file, const PrPixels *into, PrWorkers *workers,
                     PrError *error);

/* Writing. */

PrStatus prMoviePlan(PrContainer container, const PrWriteOptions *options, PrImageSpec *spec, PrError *error);
PrStatus prMovieBegin(PrContainer container, const PrWriteDesc *desc, const PrOutputFile *file, void **writer,
                      PrError *error);
PrStatus prMovieRows(void *writer, const PrPixels *strip, PrError *error);
PrStatus prMovieEnd(void *writer, PrStatus status, PrError *error);

/* Timecodes, at any frame rate. */

typedef struct PrTimecode {
    unsigned hours, minutes, seconds, frames;
    bool drops;
} PrTimecode;

/* "01:00:00:00", or with ';' before the frames for drop-frame. False for anything else. */
bool prTimecodeParse(const char *text, PrTimecode *timecode);

/* Whether a movie of that rate has a frame with this timecode. */
bool prTimecodeFits(PrTimecode timecode, int32_t numerator, int32_t denominator);

/* The timecode of a frame that comes so many frames later. `rate` is rounded, and the timecode fits it. */
PrTimecode prTimecodeAfter(PrTimecode timecode, unsigned rate, int32_t frames);
