/* One ffmpeg process that decodes a movie forwards from some frame. Each frame that it gives is checked
 * against the movie's index. */
#pragma once

#include "image/movie/pr_movie_facts.h"
#include "image/movie/pr_nut.h"

/* Stopped when zeroed. */
typedef struct PrDecoder {
    PrFfmpeg ffmpeg;
    PrNut nut;
    int32_t next; /* the frame that it will give, from 0 */
    int32_t key;  /* from which it started */
    int attempts; /* to give its first frame; 0 once it has */
} PrDecoder;

/* Stops it first, if it runs. */
PrStatus prDecoderStart(PrDecoder *decoder, const PrMovieFacts *facts, int32_t frame, PrError *error);

/* Fills `samples` with frame `next`, as `facts->layout` has it. It stops on failure, and at the end. */
PrStatus prDecoderNext(PrDecoder *decoder, const PrMovieFacts *facts, uint8_t *samples, PrError *error);
