/* The inflater's Huffman codes: reading a block's header, building the tables and looking symbols up. */
#pragma once

#include "zlib.h"

/* Each thread decodes so many words of a window. The number is odd, so that threads use different banks. */
#define STRETCH_WORDS 9
#define WINDOW_WORDS (THREADS * STRETCH_WORDS + 4) /* the last token may reach past the last stretch */

/* It holds a stretch of the stream while that is decoded, and a tile while matches are followed. */
SHARED uint stage[WINDOW_WORDS];
SHARED uint refused;

/* An entry says all that a symbol means, so that letters and distances are decoded by the same instructions.
 * From the lowest bit up it has the bits of its code and extra bits together (5), those of its code alone
 * (4), flags, and in the upper half the value that the extra bits are added to. */
#define IS_LENGTH 0x200u
#define IS_BLOCK_END 0x400u
#define IS_NONSENSE 0x800u

FUNCTION uint bitsOfEntry(uint entry) {
    return entry % 32;
}

FUNCTION uint codeBitsOfEntry(uint entry) {
    return entry / 32 % 16;
}

FUNCTION uint valueOfEntry(uint entry, uint bits) {
    return (entry >> 16) + (lowBits(bits, bitsOfEntry(entry)) >> codeBitsOfEntry(entry));
}

/* The value of a symbol of the code for lengths is its number. */
FUNCTION uint entryOf(uint symbol, uint length, bool for_lengths) {
    uint value = symbol % FIRST_DISTANCE, extra = 0, flags = 0;
    if (symbol >= FIRST_DISTANCE && !for_lengths) {
        extra = distanceExtraBits(value);
        flags = value >= 30 ? IS_NONSENSE : 0;
        value = 1 + (value < 4 ? value : (2 + value % 2) << extra);
    } else if (value >= END_OF_BLOCK) {
        uint nth = value - END_OF_BLOCK - 1;
        extra = lengthExtraBits(nth);
        flags = value == END_OF_BLOCK ? IS_BLOCK_END : value > 285 ? IS_NONSENSE : IS_LENGTH;
        value = nth >= 28 ? LONGEST_MATCH : 3 + (nth < 8 ? nth : (4 + nth % 4) << extra);
    }
    return value << 16 | flags | length * 32 | (length + extra);
}

#define LETTER_BITS 10
#define DISTANCE_BITS 8
SHARED uint quick[(1 << LETTER_BITS) + (1 << DISTANCE_BITS)]; /* 0 for a code that is longer than that */
SHARED uint sorted[SYMBOLS];                                  /* entries, by length and then by symbol */

/* For each code and length: the first 15 bits that start a longer code, and what is added to a code to find
 * its place in `sorted`. */
SHARED uint limits[2 * 16];
SHARED uint bases[2 * 16];
SHARED uint starts[2 * 16]; /* the place in `sorted` of the first symbol with that length */
SHARED uint header_end;

FUNCTION uint stagedBits(uint at) {
    return funnel(stage[at / 32], stage[at / 32 + 1], at % 32);
}

/* The entry for the start of `bits`, whose code is known to be at least `shortest` long. */
FUNCTION uint searchCode(uint code, uint bits, uint shortest) {
    uint value = reversebits(bits) >> (32 - LONGEST_CODE), length = shortest;
    UNROLLED
    for (uint i = 1; i <= LONGEST_CODE; i++)
        length += i >= shortest && value >= limits[16 * code + i] ? 1 : 0;
    if (length > LONGEST_CODE)
        return IS_NONSENSE;
    uint place = bases[16 * code + length] + (value >> (LONGEST_CODE - length));
    return sorted[min(place, SYMBOLS - 1u)];
}

FUNCTION uint lookUp(uint code, uint bits) {
    uint entry = quick[code == LETTERS ? lowBits(bits, LETTER_BITS)
                                       : (1 << LETTER_BITS) + lowBits(bits, DISTANCE_BITS)];
    return entry != 0 ? entry : searchCode(code, bits, DISTANCE_BITS + 1);
}

FUNCTION void countLengths(uint t) {
    if (t < 2 * 16)
        starts[t] = countWithLength(t / 16, t % 16, SYMBOLS);
}

/* A code must be complete. Only that of distances may be empty, or have a single symbol of one bit. */
FUNCTION void findLimits(uint code, bool for_lengths) {
    if (code > DISTANCES)
        return;
    uint first = 0, place = code * FIRST_DISTANCE, ones = starts[16 * code + 1], limit = 0;
    UNROLLED
    for (uint length = 1; length <= LONGEST_CODE; length++) {
        uint count = starts[16 * code + length];
        starts[16 * code + length] = place;
        bases[16 * code + length] = place - first;
        limit = (first + count) << (LONGEST_CODE - length);
        limits[16 * code + length] = limit;
        place += count;
        first = 2 * (first + count);
    }
    bool sparse = ones <= 1 && place == FIRST_DISTANCE + ones;
    bool may_be_incomplete = for_lengths ? code == LETTERS : code == DISTANCES && sparse;
    if (limit != 1u << LONGEST_CODE && !may_be_incomplete)
        InterlockedOr(refused, 1u);
}

FUNCTION void sortSymbols(uint t, bool for_lengths) {
    if (t >= SYMBOLS || lengths[t] == 0)
        return;
    uint code = t / FIRST_DISTANCE;
    sorted[starts[16 * code + lengths[t]] + countWithLength(code, lengths[t], t)] =
        entryOf(t, lengths[t], for_lengths);
}

FUNCTION uint quickEntry(uint code, uint bits, uint longest) {
    uint entry = searchCode(code, bits, 1);
    return codeBitsOfEntry(entry) <= longest ? entry : 0;
}

FUNCTION void fillQuickTables(uint t, bool for_lengths) {
    UNROLLED
    for (uint i = 0; i < (1 << LETTER_BITS) / THREADS; i++)
        if (!for_lengths)
            quick[i * THREADS + t] = quickEntry(LETTERS, i * THREADS + t, LETTER_BITS);
    if (t < 1 << DISTANCE_BITS)
        quick[(1 << LETTER_BITS) + t] = quickEntry(DISTANCES, t, DISTANCE_BITS);
    clearLengthSets(t);
    if (t < SYMBOLS)
        lengths[t] = 0;
}

/* Turns `lengths` into tables, and clears it. The code for lengths takes the place of that for distances. */
FUNCTION void buildCodes(bool for_lengths) {
    TOGETHER(fillLengthSets(t));
    TOGETHER(countLengths(t));
    TOGETHER(findLimits(t, for_lengths));
    TOGETHER(sortSymbols(t, for_lengths));
    TOGETHER(fillQuickTables(t, for_lengths));
}

FUNCTION void setFixedLengths(uint t) {
    if (t < SYMBOLS)
        lengths[t] = t < 144 ? 8 : t < 256 ? 9 : t < 280 ? 7 : t < FIRST_DISTANCE ? 8 : 5;
}

FUNCTION void readListedLengths(uint t, uint at, uint count) {
    if (t < count)
        lengths[FIRST_DISTANCE + listedSymbol(t)] = stagedBits(at + 3 * t) & 7;
}

/* This is the one part of a block that a single thread decodes. It reads less than 5,000 bits. */
FUNCTION void readLengths(uint t, uint at, uint letters, uint distances) {
    if (t != 0)
        return;
    uint done = 0, previous = 0;
    bool valid = letters <= 286 && distances <= 30;
    while (valid && done < letters + distances) {
        uint bits = stagedBits(at), entry = quick[(1 << LETTER_BITS) + lowBits(bits, DISTANCE_BITS)];
        uint symbol = entry >> 16;
        uint extra = symbol < 16 ? 0 : symbol == 16 ? 2 : symbol == 17 ? 3 : 7;
        uint count = (symbol < 16 ? 1 : symbol < 18 ? 3 : 11) + lowBits(bits >> bitsOfEntry(entry), extra);
        at += bitsOfEntry(entry) + extra;
        previous = symbol < 16 ? symbol : symbol == 16 ? previous : 0;
        valid = (symbol != 16 || done > 0) && done + count <= letters + distances;
        for (uint i = done; valid && previous != 0 && i < done + count; i++)
            lengths[i < letters ? i : i - letters + FIRST_DISTANCE] = previous;
        done += count;
    }
    header_end = at;
    if (!valid || lengths[END_OF_BLOCK] == 0)
        refused = 1;
}

/* Builds the codes of the block whose header is staged at bit `at`, and gives the bits of that header. */
FUNCTION uint readCodes(uint at, uint head) {
    uint end = at + 3;
    if ((head >> 1 & 3) == 1) {
        TOGETHER(setFixedLengths(t));
    } else {
        uint listed = (head >> 13 & 15) + 4;
        TOGETHER(readListedLengths(t, at + 17, listed));
        buildCodes(true);
        TOGETHER(readLengths(t, at + 17 + 3 * listed, (head >> 3 & 31) + 257, (head >> 8 & 31) + 1));
        end = header_end;
    }
    buildCodes(false);
    return end - at;
}
