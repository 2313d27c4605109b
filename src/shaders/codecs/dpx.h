/* The parameters of dpx_unpack.comp and dpx_pack.comp, which take the rows of one element. */
#pragma once

#include "../shared.h"

PR_STRUCT(PrDpxParams) {
    uint32_t x, width, height; /* the pixels to take from the rows */
    uint32_t row_words;
    uint32_t channels; /* 1, 3 or 4 */
    uint32_t bits;     /* 10, 12 or 16 */
    uint32_t spare;    /* the unused bits below the samples of a word */
    uint32_t big_endian;
    uint32_t packed; /* whether samples follow each other across words, from their low bits up */
};

#ifdef __SLANG__
uint reverseBytes(uint word) {
    return word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
}

/* How far up its word, or its half of a word, the nth sample of a row lies. It follows prDpxShift. */
uint shiftOf(uint nth, uint bits, uint channels, bool big_endian) {
    if (bits == 10)
        return 10 * (channels == 1 ? nth % 3 : 2 - nth % 3);
    return 16 * (big_endian ? 1 - nth % 2 : nth % 2);
}
#endif
