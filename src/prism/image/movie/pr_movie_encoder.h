/* The codecs that movies are written with, and the ffmpeg process that encodes one. */
#pragma once

#include "image/movie/pr_ffmpeg.h"
#include "image/movie/pr_movie.h"

/* A subsampled picture is padded to a whole number of chroma samples. */
static inline int32_t prMoviePaddedSide(const PrImageSpec *spec, int axis) {
    return (int32_t)prRoundUp(axis ? spec->data.y1 : spec->data.x1,
                              (uint64_t)PR_MAX(spec->chroma.step[axis], 1));
}

/* Whether the user's `ffmpeg_args` leave the sound out. */
bool prMovieIsMuted(const PrWriteOptions *options);

/* Starts an ffmpeg that takes planar frames of `desc->spec` and writes `path`. `sound` is a file from
 * prMovieWriteSound, or NULL. */
PrStatus prMovieStartEncoder(PrContainer container, const PrWriteDesc *desc, const char *path,
                             const char *sound, int channels, PrFfmpeg *ffmpeg, PrError *error);
