/* Writing bytes in a Huffman code, for pr_exr_grain.c. */
#pragma once

#include <prism/pr_base.h>

enum { PR_DEFLATE_SYMBOLS = 286 };

/* Codes are reversed, as they are stored, and have at most 14 bits. */
typedef struct PrHuffmanCode {
    uint8_t lengths[PR_DEFLATE_SYMBOLS], low[PR_DEFLATE_SYMBOLS], high[PR_DEFLATE_SYMBOLS];
    uint32_t bits[PR_DEFLATE_SYMBOLS]; /* `low` and `high` together */
} PrHuffmanCode;

typedef struct PrBits {
    uint32_t bits, count;
} PrBits;

typedef struct PrBitOutput {
    uint8_t *at;
    uint64_t bits; /* of the byte at `at` */
    uint64_t count;
} PrBitOutput;

/* Writes the bytes from `at` on, 64 at a time, and gives the first that it leaves. `run` stands for 16 that
 * repeat the byte before them. It stops short of `end` and of 64 such bytes, and once the output has passed
 * `limit`, which it does by 120 bytes at most. */
typedef const uint8_t *PrPutLiterals(PrBitOutput *out, const uint8_t *limit, const PrHuffmanCode *code,
                                     PrBits run, const uint8_t *at, const uint8_t *end);

/* NULL without AVX-512 VBMI. */
PrPutLiterals *prWideLiterals(void);
