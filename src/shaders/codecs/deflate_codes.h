/* The deflater's Huffman codes: from the counts of a block's symbols to their lengths and bits. */
#pragma once

#include "zlib.h"

/* It holds the bits of one round of writing, and serves others in between. The includer defines the most bits
 * that a thread writes in a round. */
#define STAGE_WORDS (THREADS * ROUND_BITS / 32 + 4)
SHARED uint stage[STAGE_WORDS];
SHARED uint counts[SYMBOLS]; /* of each symbol in the next block, until buildCodes puts its code there */

/* The symbol of a match's length, counted from 257. */
FUNCTION uint lengthSymbol(uint length) {
    uint extra = length <= 10 ? 0 : firstbithigh(length - 3) - 2;
    return length == LONGEST_MATCH ? 28 : 4 * extra + ((length - 3) >> extra);
}

/* The trees are built in the stage. A code has its leaves from its first symbol's number on, lightest first,
 * and its inner nodes likewise. */
#define LEAF_WEIGHTS 0
#define NODE_WEIGHTS SYMBOLS
#define LEAF_PARENTS (2 * SYMBOLS)
#define NODE_PARENTS (3 * SYMBOLS)
#define FIRST_CODES (4 * SYMBOLS) /* for each code and length */
#define ROOT 0xffffu
#define MOST_COUNT 0x7fffffu /* so that a count and a symbol fit into a word */

SHARED uint too_deep;

PR_STRUCT(Leaf) {
    uint rank;
};

PER_THREAD(Leaf, own_leaf);

FUNCTION uint firstSymbolOf(uint code) {
    return code * FIRST_DISTANCE;
}

FUNCTION void rankLeaves(uint t) {
    if (t >= SYMBOLS || counts[t] == 0)
        return;
    uint first = firstSymbolOf(t / FIRST_DISTANCE), key = min(counts[t], MOST_COUNT) * 512 + t, rank = first;
    for (uint other = first; other < (t < FIRST_DISTANCE ? FIRST_DISTANCE : SYMBOLS); other += 8) {
        UNROLLED
        for (uint i = 0; i < 8; i++)
            rank +=
                counts[other + i] != 0 && min(counts[other + i], MOST_COUNT) * 512 + other + i < key ? 1 : 0;
    }
    OWN(own_leaf).rank = rank;
}

FUNCTION void clearTrees(uint t) {
    if (t < SYMBOLS) {
        stage[LEAF_WEIGHTS + t] = ~0u;
        stage[NODE_WEIGHTS + t] = ~0u;
    }
    if (t == 0)
        too_deep = 0;
}

FUNCTION void weighLeaves(uint t, uint least) {
    if (t < SYMBOLS && counts[t] != 0)
        stage[LEAF_WEIGHTS + OWN(own_leaf).rank] = max(min(counts[t], MOST_COUNT), least);
}

/* Huffman's method with two queues, a thread for each code. No code uses its last two symbols, so a weight of
 * all ones ends both queues. */
FUNCTION void joinLeaves(uint t) {
    if (t != 0 && t != THREADS - 1)
        return;
    uint leaf = firstSymbolOf(t == 0 ? LETTERS : DISTANCES), node = leaf, made = leaf;
    uint leaf_weight = stage[LEAF_WEIGHTS + leaf], node_weight = ~0u;
    while (leaf_weight != ~0u || node + 1 < made) {
        uint weight = 0;
        UNROLLED
        for (uint child = 0; child < 2; child++) {
            if (leaf_weight <= node_weight) {
                weight += leaf_weight;
                stage[LEAF_PARENTS + leaf++] = made;
                leaf_weight = stage[LEAF_WEIGHTS + leaf];
            } else {
                weight += node_weight;
                stage[NODE_PARENTS + node++] = made;
                node_weight = stage[NODE_WEIGHTS + node];
            }
        }
        node_weight = node == made ? weight : node_weight;
        stage[NODE_WEIGHTS + made++] = weight;
    }
    stage[NODE_PARENTS + node] = ROOT;
}

FUNCTION void measureDepths(uint t, uint longest) {
    uint depth = 0;
    if (t >= SYMBOLS)
        return;
    uint node = counts[t] != 0 ? stage[LEAF_PARENTS + OWN(own_leaf).rank] : ROOT;
    for (; node < SYMBOLS && depth <= longest; depth++)
        node = stage[NODE_PARENTS + node];
    lengths[t] = min(depth, longest);
    if (depth > longest)
        InterlockedOr(too_deep, 1u);
}

FUNCTION void countLengths(uint t) {
    if (t < 2 * 16)
        stage[FIRST_CODES + t] = countWithLength(t / 16, t % 16, SYMBOLS);
}

/* A symbol's code is that of RFC 1951, reversed to go into the stream, times 16 plus its length. */
FUNCTION uint codeOf(uint symbol) {
    uint code = symbol / FIRST_DISTANCE, length = lengths[symbol], bits = 0;
    UNROLLED
    for (uint shorter = 1; shorter < LONGEST_CODE; shorter++)
        bits += shorter < length ? stage[FIRST_CODES + 16 * code + shorter] << (length - shorter) : 0;
    bits += countWithLength(code, length, symbol);
    return length == 0 ? 0 : (reversebits(bits) >> (32 - length)) * 16 + length;
}

/* Replaces each count with its symbol's code. A code has no symbols, or at least two. A tree that is too deep
 * is built again with its lightest leaves made heavier. */
FUNCTION void buildCodes(uint longest, uint least) {
    TOGETHER(rankLeaves(t); clearLengthSets(t));
    for (bool again = true; again; least *= 2) {
        TOGETHER(clearTrees(t));
        TOGETHER(weighLeaves(t, least));
        TOGETHER(joinLeaves(t));
        TOGETHER(measureDepths(t, longest));
        again = agreed(too_deep) != 0;
    }
    TOGETHER(fillLengthSets(t));
    TOGETHER(countLengths(t));
    TOGETHER(if (t < SYMBOLS) counts[t] = codeOf(t));
}
