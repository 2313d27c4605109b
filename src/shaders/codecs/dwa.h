/* What the host tells the shaders that decode DWAA and DWAB. pr_exr_dwa.h has the format.
 *
 * The stream of AC tokens is most of a chunk, and the device decodes it. The host inflates the three small
 * streams into the chunk's *sides*: the DC values, then the plain channels, then the run-length coded ones.
 */
#pragma once

#include "chunks.h"

#define PR_DWA_THREADS 256
#define PR_DWA_GROUP_BLOCKS 32 /* that a workgroup transforms, in each of up to three channels */

/* The strides are in words, from one chunk to the next. */
PR_STRUCT(PrDwaParams) {
    uint32_t pixel_bytes;  /* of all the part's channels */
    uint32_t cosine_count; /* of channels */
    uint32_t token_stride, start_stride, side_stride;

    /* The channels that one task takes: a group for the cosine transform, or a lossless one. */
    uint32_t count;
    uint32_t earlier; /* the channels in earlier groups, or the bytes that a pixel has earlier in the sides */
    uint32_t curved;
    uint32_t split; /* whether each byte of a sample has a plane of its own */
    PrChannelPlace channels[3];
};

#ifdef __SLANG__
static const uint ZEROS = 0xff00; // a token from here on counts zeros, and this one ends its block
static const uint AC_COUNT = 63;

uint2 blocksOf(PrChunk chunk) {
    return (uint2(chunk.width, chunk.height) + 7) / 8;
}
#endif
