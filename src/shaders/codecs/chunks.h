/* The chunks of an OpenEXR part, as the host describes them to the shaders of the codecs. */
#pragma once

#include "../shared.h"
#include "task_layout.h"

/* Places and sizes are in bytes. A chunk is `packed` as it lies in the file, and `raw` when it is plain
 * lines. One that is as large packed as raw is not compressed, and no codec touches it. */
PR_STRUCT(PrChunk) {
    uint32_t packed_at;   /* with any alignment in a file that is read, and a multiple of 16 otherwise */
    uint32_t packed_size; /* only known for a file that is read; it is not 0, and at most `raw_size` */
    uint32_t raw_at;      /* a multiple of 16; the chunk owns the bytes up to the next one */
    uint32_t raw_size;
    uint32_t width, height; /* in pixels */
};

#ifdef __SLANG__
/* Shaders bind the table as words, since Mesa 22 rejects the instruction that Slang loads a struct with. */
PrChunk chunkAt(StructuredBuffer<uint> table, uint index) {
    uint at = index * (sizeof(PrChunk) / 4);
    PrChunk chunk = {table[at], table[at + 1], table[at + 2], table[at + 3], table[at + 4], table[at + 5]};
    return chunk;
}
#endif

/* Each chunk has a word for its verdict, which starts at 0. A decoder sets PR_CHUNK_SOUND when the chunk is
 * complete, and any of its steps may add PR_CHUNK_REFUSED. Unless every verdict is exactly PR_CHUNK_SOUND,
 * the host decodes the frame again and has the last word. So a decoder may refuse whatever is odd or slow,
 * but it must never accept what the host would not. An encoder's verdict is the packed size, or 0 if it gave
 * up. */
#define PR_CHUNK_SOUND 1u
#define PR_CHUNK_REFUSED 2u
#define PR_CHUNK_ABANDONED 0x80000000u

/* As PrExrType numbers them, and one more for a channel that a layer lacks. */
#define PR_CHANNEL_UINT 0
#define PR_CHANNEL_HALF 1
#define PR_CHANNEL_FLOAT 2
#define PR_CHANNEL_MISSING 3
#define PR_CHANNEL_REMAINDER 4 /* what a uint loses when it is rounded to a float */

PR_STRUCT(PrChannelPlace) {
    uint32_t before; /* the bytes that one pixel has in the channels before it */
    uint32_t type;   /* a PR_CHANNEL_ */
};

/* Of exr_unpack.comp. Its coordinates count from the first chunk, and the chunks form a grid. */
PR_STRUCT(PrUnpackParams) {
    uint32_t x, y, width, height; /* the pixels to unpack */
    uint32_t chunk_width, chunk_height, columns;
    uint32_t pixel_bytes; /* of all the part's channels */
    uint32_t split;       /* whether a decoded chunk has all its even bytes first, and then the odd ones */
    uint32_t to_float;    /* whether the pixels are float, and not half */
    PrChannelPlace channels[4];
};

/* Of exr_pack.comp, which puts the four components of a plane into chunks of whole lines. */
PR_STRUCT(PrPackParams) {
    uint32_t width, height, chunk_height;
    uint32_t chunk_stride; /* from one chunk's `raw_at` to the next */
    uint32_t pixel_bytes;
    uint32_t from_float;
    PrChannelPlace channels[4]; /* where each component goes */
};

/* Of exr_gather.comp. */
PR_STRUCT(PrGatherParams) {
    uint32_t count;
    uint32_t compressed; /* whether there are packed chunks and verdicts at all */
    int32_t part;        /* its number, or -1 in a file of one part */
    int32_t first_line, chunk_height;
};
