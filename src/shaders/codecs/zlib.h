/* What inflating and deflating share. The names of things are those of RFC 1950 and RFC 1951. */
#pragma once

#include "chunks.h"

/* A workgroup takes its chunk one tile after another, and each thread has one cell of the tile. */
#define PR_ZIP_CELL 16
#define PR_ZIP_TILE (PR_ZIP_CELL * PR_TASK_THREADS)

/* The most bytes of output that the inflater holds as tokens. It keeps as many bytes for matches to copy. */
#define PR_INFLATE_RING 65536

PR_STRUCT(PrInflateParams) {
    uint32_t ring;  /* a power of two: PR_INFLATE_RING, or less if that holds every tile of a chunk */
    uint32_t plain; /* whether the bytes had no predictor */
};

#ifndef __SLANG__
static inline uint32_t prInflateRing(uint32_t largest_chunk) {
    uint32_t ring = PR_ZIP_TILE;
    while (ring < largest_chunk && ring < PR_INFLATE_RING)
        ring *= 2;
    return ring;
}
#endif

/* The words of scratch that the inflater needs for one chunk. */
#define PR_INFLATE_SCRATCH(ring) ((ring) + (ring) / 4)

/* The most tokens of one block that the deflater writes, which is also its scratch for a chunk, in words. */
#define PR_DEFLATE_TOKENS 65536

PR_STRUCT(PrDeflateParams) {
    uint32_t tokens;        /* PR_DEFLATE_TOKENS, or the bytes of the largest chunk if that is less */
    uint32_t channel, line; /* half the bytes of a line's first channel, and of the whole line */
};

PR_STRUCT(PrGrainParams) {
    uint32_t lenient; /* whether this is the second round */
};

#ifdef SHARED
#include "group.h"

#define CELL PR_ZIP_CELL
#define TILE PR_ZIP_TILE

#define END_OF_BLOCK 256
#define LONGEST_CODE 15
#define LONGEST_MATCH 258
#define FARTHEST_MATCH 32768

/* A block has two Huffman codes. Their symbols are numbered in one row: literals and lengths, then distances.
 */
#define LETTERS 0
#define DISTANCES 1
#define FIRST_DISTANCE 288
#define SYMBOLS 320

static PrChunk chunk; /* this workgroup's */

SHARED uint lengths[SYMBOLS];                                 /* of each symbol's code; 0 if it has none */
SHARED uint with_length[(LONGEST_CODE + 1) * (SYMBOLS / 32)]; /* for each length, a bit for each symbol */

FUNCTION void clearLengthSets(uint t) {
    if (t < (LONGEST_CODE + 1) * (SYMBOLS / 32))
        with_length[t] = 0;
}

FUNCTION void fillLengthSets(uint t) {
    if (t < SYMBOLS && lengths[t] != 0)
        InterlockedOr(with_length[lengths[t] * (SYMBOLS / 32) + t / 32], 1u << t % 32);
}

/* How many symbols of a code have this length and come before the symbol `end`. */
FUNCTION uint countWithLength(uint code, uint length, uint end) {
    uint count = 0;
    UNROLLED
    for (uint word = 0; word < SYMBOLS / 32; word++) {
        uint set = with_length[length * (SYMBOLS / 32) + word];
        if ((code == DISTANCES) == (word == FIRST_DISTANCE / 32) && word <= end / 32)
            count += countbits(word < end / 32 ? set : lowBits(set, end % 32));
    }
    return count;
}

/* A header lists the lengths of the code for lengths in the order 16, 17, 18, 0, 8, 7, 9, 6, 10 and so on. */
FUNCTION uint listedSymbol(uint place) {
    return place < 3 ? 16 + place : place == 3 ? 0 : place % 2 == 0 ? 6 + place / 2 : 9 - place / 2;
}

/* The extra bits that follow a length's symbol, counted from 257, and a distance's. */
FUNCTION uint lengthExtraBits(uint symbol) {
    return symbol < 8 || symbol >= 28 ? 0 : symbol / 4 - 1;
}

FUNCTION uint distanceExtraBits(uint symbol) {
    return symbol < 4 ? 0 : symbol / 2 - 1;
}

/* Adler-32 is the sum of the bytes, and their sum weighted by the distance to the end. So each thread can sum
 * its own cells, in any order. */
#define ADLER_MODULUS 65521

PR_STRUCT(Adler) {
    uint plain, weighted;
};

PER_THREAD(Adler, own_adler);

/* Adds a cell that starts `left` bytes before the end. `ramp` is the sum of each byte times its index. */
FUNCTION void addToAdler(uint t, uint left, uint sum, uint ramp) {
    OWN(own_adler).plain = (OWN(own_adler).plain + sum) % ADLER_MODULUS;
    OWN(own_adler).weighted =
        (OWN(own_adler).weighted + left % ADLER_MODULUS * sum + ADLER_MODULUS - ramp) % ADLER_MODULUS;
}

FUNCTION void startAdler(uint t) {
    OWN(own_adler).plain = 0;
    OWN(own_adler).weighted = 0;
}

/* Gives the checksum as a stream holds it: a word with its bytes in reverse. */
FUNCTION uint finishAdler(uint size) {
    TOGETHER(offer(t, OWN(own_adler).plain));
    uint low = (addUp() + 1) % ADLER_MODULUS;
    TOGETHER(offer(t, OWN(own_adler).weighted));
    uint high = (addUp() + size) % ADLER_MODULUS;
    return high >> 8 | (high & 0xff) << 8 | (low >> 8) << 16 | (low & 0xff) << 24;
}
#endif
