/* The PIZ compression, for parts without subsampling.
 *
 * A chunk is taken as 16-bit values, channel after channel. Each is replaced by its rank among those that
 * occur, which a bitmap lists. The ranks go through a wavelet and then a Huffman code. */
#pragma once

#include "image/exr/pr_exr_huffman.h"

enum { PR_PIZ_VALUES = 65536, PR_PIZ_NARROW_RANKS = 1 << 14 };

/* All of a chunk but its codes. */
typedef struct PrExrPiz {
    uint32_t rank_count;
    uint16_t values[PR_PIZ_VALUES]; /* of each rank; 0 past the count */
    PrExrHuffman huffman;
} PrExrPiz;

/* False if the chunk is damaged. It has PR_EXR_SLACK. */
bool prExrPizOpen(PrExrBytes packed, PrExrPiz *piz);

PrStatus prExrPizDecompress(const PrExrPart *part, PrRect rect, PrExrBytes packed, uint8_t *raw,
                            PrExrScratch *scratch, PrError *error);

/* `packed_size` holds the raw size on the way in, and is 0 afterwards if the chunk would not shrink. */
PrStatus prExrPizCompress(const PrExrPart *part, PrRect rect, const uint8_t *raw, uint8_t *packed,
                          size_t *packed_size, PrExrScratch *scratch, PrError *error);
