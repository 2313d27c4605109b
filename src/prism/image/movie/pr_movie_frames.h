/* Gives the decoded frames of a movie in any order, from a few decoders that each run forwards. */
#pragma once

#include "image/movie/pr_movie_decoder.h"

/* A comp may read one movie at several times. */
enum { PR_MOVIE_DECODERS = 4, PR_MOVIE_SLOTS = 256 };

/* Empty when zeroed. One thread at a time may use it. */
typedef struct PrMovieFrames {
    PrDecoder decoders[PR_MOVIE_DECODERS];
    uint64_t decoder_used[PR_MOVIE_DECODERS];

    struct PrMovieSlot {
        uint8_t *samples;
        int32_t frame; /* -1 for none */
        uint64_t used; /* when it was last asked for; 0 if it was only decoded on the way to another */
        uint64_t awaited_until; /* the count of `arrivals` up to which such a one is kept */
    } slots[PR_MOVIE_SLOTS];
    int32_t slot_count;
    int32_t recent; /* how many more frames than usual are kept after they were used */
    uint64_t clock, arrivals;
} PrMovieFrames;

/* The samples of a frame, counted from 0. They last until the next call. */
PrStatus prMovieFramesGet(PrMovieFrames *frames, const PrMovieFacts *facts, int32_t frame,
                          const uint8_t **samples, PrError *error);

/* Stops the decoders and frees the frames, which leaves it empty. */
void prMovieFramesClear(PrMovieFrames *frames);
