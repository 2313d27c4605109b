/* OpenEXR's Huffman code for 16-bit values, which PIZ and DWA use.
 *
 * A stream is a header of five 32-bit words, the lengths of the codes, and the codes, with the most
 * significant bit of each byte first. Longer codes have smaller numbers, and those of one length follow the
 * order of their symbols. The greatest symbol is no value but a run: the next eight bits say how often the
 * value before it comes again. */
#pragma once

#include "image/exr/pr_exr_scratch.h"

enum {
    PR_HUFFMAN_SYMBOLS = 65537,
    PR_HUFFMAN_HEADER_SIZE = 20,
    PR_HUFFMAN_LONGEST = 56, /* the format allows 58, which no chunk has enough values to need */
    PR_HUFFMAN_LONGEST_RUN = 255,

    /* A length takes six bits. 59 to 62 stand for 2 to 5 symbols without a code, and 63 for 6 of them plus
     * the number in the next eight bits. */
    PR_HUFFMAN_SHORT_GAP = 59,
    PR_HUFFMAN_LONG_GAP = 63,
    PR_HUFFMAN_LEAST_LONG_GAP = 6,
};

/* A stream whose header and lengths have been read, and found to make a complete code. */
typedef struct PrExrHuffman {
    const uint8_t *codes;
    uint32_t bit_count;
    uint32_t longest, symbol_count;
    uint32_t run_place; /* of the run in `symbols`; `symbol_count` if it has no code */

    /* For each length: its least code, moved to the top of the word, and that code's place in `symbols`. A
     * code has the least length whose base is not above it. Lengths below `shortest` have no base. */
    uint32_t shortest;
    uint64_t bases[PR_HUFFMAN_LONGEST + 1];
    uint32_t places[PR_HUFFMAN_LONGEST + 1];
    uint16_t symbols[PR_HUFFMAN_SYMBOLS]; /* the shortest codes first */

    uint32_t listed[PR_HUFFMAN_SYMBOLS]; /* working memory */
} PrExrHuffman;

/* False if the stream is damaged. It has PR_EXR_SLACK. */
bool prExrHuffmanOpen(PrExrBytes stream, PrExrHuffman *huffman);

/* False unless the stream holds exactly `count` values. `values` has PR_EXR_SLACK. */
bool prExrHuffmanDecode(const PrExrHuffman *huffman, uint16_t *values, size_t count);

/* Codes `count` values, at least one. `size` holds the room at `to` on the way in, and is 0 afterwards if
 * that was too little. Uses `scratch->tables`, and gives false when memory runs out. */
bool prExrHuffmanEncode(const uint16_t *values, size_t count, uint8_t *to, size_t *size,
                        PrExrScratch *scratch);
