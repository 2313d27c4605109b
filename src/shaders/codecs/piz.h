/* What the host tells the shaders of the PIZ compression. pr_exr_piz.h has the format.
 *
 * They read the part's channels from a buffer of PrChannelPlace. Between the wavelet and the Huffman code, a
 * chunk's 16-bit values lie channel after channel, at the chunk's `raw_at` in a buffer of their own. */
#pragma once

#include "chunks.h"

#define PR_PIZ_BITMAP_WORDS 2048
#define PR_PIZ_QUAD_THREADS 256

/* A workgroup of the encoder's wavelet takes this many columns of all the 32 lines of a chunk. */
#define PR_PIZ_TILE_WIDTH 64
#define PR_PIZ_LINES 32

/* The encoder's table for a chunk has a word for each value and one for the run. */
#define PR_PIZ_CODE_WORDS (65536 + PR_TASK_THREADS)

PR_STRUCT(PrPizParams) {
    uint32_t pixel_bytes;        /* of all the part's channels */
    uint32_t groups_per_channel; /* along the first axis; the second counts chunks */
    uint32_t rank_stride;        /* words from one chunk's ranks to the next */
};
