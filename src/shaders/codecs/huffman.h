/* OpenEXR's Huffman streams, as the host describes them to huffman_decode.comp. pr_exr_huffman.h has the
 * format. The host has read the lengths of the codes, and has found that every sequence of bits starts with a
 * code. */
#pragma once

#include "chunks.h"

#define PR_DEVICE_LONGEST_CODE 32

/* A buffer has one of these for each chunk. The streams' symbols follow, two to a word, shortest codes first.
 */
PR_STRUCT(PrHuffmanStream) {
    uint32_t codes_at, bit_count;      /* the first is a byte of the packed chunks */
    uint32_t values_at, value_count;   /* the first is a word of the output */
    uint32_t symbols_at, symbol_count; /* the first is a word of this buffer */
    uint32_t run_code, run_length;     /* the code is at the top of the word */
    uint32_t shortest;
};

/* Each stream is followed by two words for each length from 0 on. The first is its least code, at the top of
 * the word. The second, added to a code, gives its place among the symbols. */
#define PR_HUFFMAN_HEAD_WORDS 9
#define PR_HUFFMAN_STREAM_WORDS (PR_HUFFMAN_HEAD_WORDS + 2 * (PR_DEVICE_LONGEST_CODE + 1))
