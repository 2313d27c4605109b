/* The deflaters' output: the stream of bits, the headers of its blocks and its checksum. */
#pragma once

#include "deflate_codes.h"

/* In one round of writing, each thread has so many pieces of up to 32 bits. */
#define PIECES 8

PR_STRUCT(Pieces) {
    uint bits[PIECES];
    uint sizes[PIECES];
};

PER_THREAD(Pieces, own_pieces);

/* A thread's share of a block's header: the code of the symbol with its number, and what describes it. */
PR_STRUCT(Description) {
    uint code;
    uint symbol, extra; /* of the code for lengths; NO_SYMBOL inside a run */
};

#define NO_SYMBOL 31

PER_THREAD(Description, own_description);
SHARED uint used_ends[3]; /* past the last letter, distance and listed length that is used */

static uint bits_written;
static uint open_word; /* the bits of the word that is not yet full */

FUNCTION void setPiece(uint t, uint index, uint bits, uint size) {
    OWN(own_pieces).bits[index] = bits;
    OWN(own_pieces).sizes[index] = size;
}

FUNCTION void clearPieces(uint t) {
    UNROLLED
    for (uint i = 0; i < PIECES; i++)
        setPiece(t, i, 0, 0);
}

FUNCTION void setCodedPiece(uint t, uint index, uint code, uint extra, uint extra_size) {
    setPiece(t, index, code / 16 | lowBits(extra, extra_size) << code % 16, code % 16 + extra_size);
}

FUNCTION void offerPieces(uint t) {
    uint size = 0;
    UNROLLED
    for (uint i = 0; i < PIECES; i++)
        size += OWN(own_pieces).sizes[i];
    offer(t, size);
    UNROLLED
    for (uint i = 0; i <= STAGE_WORDS / THREADS; i++)
        if (i * THREADS + t < STAGE_WORDS)
            stage[i * THREADS + t] = i == 0 && t == 0 ? open_word : 0;
}

FUNCTION void stagePieces(uint t) {
    uint at = bits_written % 32 + sumBefore(t), word = 0;
    UNROLLED
    for (uint i = 0; i < PIECES; i++) {
        uint bits = OWN(own_pieces).bits[i], size = OWN(own_pieces).sizes[i];
        word |= bits << at % 32;
        if (at % 32 + size >= 32) {
            InterlockedOr(stage[at / 32], word);
            word = bits >> 1 >> (31 - at % 32);
        }
        at += size;
    }
    if (word != 0)
        InterlockedOr(stage[at / 32], word);
}

/* A chunk that outgrows its room will be stored raw, so the rest of it is only counted. */
FUNCTION void storeWords(uint t, uint count) {
    UNROLLED
    for (uint i = 0; i <= STAGE_WORDS / THREADS; i++) {
        uint index = i * THREADS + t, word = bits_written / 32 + index;
        if (index < count && 4 * word < chunk.raw_size)
            packed[chunk.packed_at / 4 + word] = stage[index];
    }
}

/* Appends the pieces that the threads have offered, in the order of the threads. Only full words are stored,
 * so that no two threads ever write the same one. */
FUNCTION void writePieces(void) {
    uint size = addUp(), full = (bits_written % 32 + size) / 32;
    TOGETHER(stagePieces(t));
    open_word = stage[full];
    TOGETHER(storeWords(t, full));
    bits_written += size;
}

/* Makes sure that each code has two symbols. */
FUNCTION void completeCounts(uint t, bool for_lengths) {
    bool letter = t == END_OF_BLOCK || t == 0;
    if ((letter && !for_lengths) || t == FIRST_DISTANCE || t == FIRST_DISTANCE + 1)
        counts[t] = max(counts[t], 1u);
    if (t < 3 && !for_lengths)
        used_ends[t] = 0;
}

FUNCTION void setCodesAside(uint t) {
    if (t >= SYMBOLS)
        return;
    OWN(own_description).code = counts[t];
    if (counts[t] != 0)
        InterlockedMax(used_ends[t / FIRST_DISTANCE], t + 1);
    counts[t] = 0;
}

/* Describes the length of symbol `t`. Runs of zeros take up to 138 lengths at a time. Other runs give their
 * length once, and then repeat it up to six times. */
FUNCTION void describeLength(uint t) {
    OWN(own_description).symbol = NO_SYMBOL;
    uint code = min(t / FIRST_DISTANCE, 1u), end = used_ends[code];
    if (t >= end)
        return;
    uint length = lengths[t], first = t, last = t;
    while (first > firstSymbolOf(code) && lengths[first - 1] == length)
        first--;
    while (last + 1 < end && last < t + 138 && lengths[last + 1] == length)
        last++;
    first += length != 0 ? 1 : 0;
    uint most = length == 0 ? 138 : 6, start = t < first ? t : t - (t - first) % most;
    uint size = t < first ? 1 : min(last + 1 - start, most);
    uint symbol = size < 3 ? length : start != t ? NO_SYMBOL : length != 0 ? 16 : size < 11 ? 17 : 18;
    OWN(own_description).symbol = symbol;
    OWN(own_description).extra = size - (symbol == 18 ? 11 : 3);
    if (symbol != NO_SYMBOL)
        InterlockedAdd(counts[FIRST_DISTANCE + symbol], 1u);
}

FUNCTION void countListed(uint t) {
    if (t < 19 && lengths[FIRST_DISTANCE + listedSymbol(t)] != 0)
        InterlockedMax(used_ends[2], t + 1);
}

/* The first thread has what comes before the descriptions. */
FUNCTION void offerHeader(uint t, bool last) {
    uint symbol = OWN(own_description).symbol, listed = used_ends[2];
    clearPieces(t);
    if (t == 0) {
        uint letters = used_ends[LETTERS] - 257, distances = used_ends[DISTANCES] - FIRST_DISTANCE - 1;
        setPiece(t, 0, (last ? 1 : 0) | 2 << 1 | letters << 3 | distances << 8 | (listed - 4) << 13, 17);
        UNROLLED
        for (uint i = 0; i < 19; i++) {
            OWN(own_pieces).bits[1 + i / 10] |= lengths[FIRST_DISTANCE + listedSymbol(i)] << 3 * (i % 10);
            OWN(own_pieces).sizes[1 + i / 10] += i < listed ? 3 : 0;
        }
    }
    if (symbol != NO_SYMBOL)
        setCodedPiece(t, 3, counts[FIRST_DISTANCE + symbol], OWN(own_description).extra,
                      symbol < 16    ? 0
                      : symbol == 16 ? 2
                      : symbol == 17 ? 3
                                     : 7);
    offerPieces(t);
}

/* Makes the codes for about `symbols` that have been counted, and writes the header of their block. */
FUNCTION void startBlock(uint symbols, bool last) {
    for (uint round = 0; round < 2; round++) {
        bool for_lengths = round == 1;
        if (for_lengths) {
            TOGETHER(setCodesAside(t));
            TOGETHER(describeLength(t));
        }
        TOGETHER(completeCounts(t, for_lengths));
        buildCodes(for_lengths ? 7 : LONGEST_CODE, for_lengths ? 2 : 1 + (symbols >> 13));
    }
    TOGETHER(countListed(t));
    TOGETHER(offerHeader(t, last));
    writePieces();
    TOGETHER(if (t < SYMBOLS) counts[t] = OWN(own_description).code);
}

FUNCTION void clearCounts(uint t) {
    if (t < SYMBOLS)
        counts[t] = 0;
}

FUNCTION void startStream(void) {
    open_word = 0x0178; /* zlib's header */
    bits_written = 16;
    TOGETHER(startAdler(t); clearCounts(t));
}

/* The stream is padded to a whole byte before its checksum. */
FUNCTION void offerChecksum(uint t, uint checksum) {
    clearPieces(t);
    if (t == 0) {
        setPiece(t, 0, 0, (8 - bits_written % 8) % 8);
        setPiece(t, 1, checksum, 32);
    }
    offerPieces(t);
}

/* Gives the stream's size. */
FUNCTION uint finishStream(void) {
    uint checksum = finishAdler(chunk.raw_size);
    TOGETHER(offerChecksum(t, checksum));
    writePieces();
    TOGETHER(if (t == 0) stage[0] = open_word; storeWords(t, bits_written % 32 != 0 ? 1 : 0));
    return bits_written / 8;
}
