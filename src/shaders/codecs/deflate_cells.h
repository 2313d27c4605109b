/* The deflaters' input: each thread's cell of the tile, and hash tables that find earlier bytes like it.
 *
 * The tables are filled with atomic maxima between barriers, so what they hold does not depend on the order
 * in which threads run, and a chunk always gives the same bytes. The includer defines their size, SLOTS. */
#pragma once

#include "zlib.h"

/* An entry is a place plus a few more bits of the hash. Its order prefers a later tile, and within a tile the
 * earlier place, which all the rest of that tile can copy from. */
#define TAG_BITS 7
SHARED uint slots[SLOTS];

PR_STRUCT(Cell) {
    uint words[CELL / 4 + 3]; /* its bytes, and those that its last hashes need */
};

PER_THREAD(Cell, own_cell);

/* Places count from `lead` bytes before the chunk, so that its odd bytes start a tile, at `halfway`. */
static uint lead, halfway, tile_at;

FUNCTION void divideChunk(void) {
    uint evens = chunk.raw_size / 2 / CELL * CELL;
    lead = (TILE - evens % TILE) % TILE;
    halfway = lead + evens;
}

/* Where a thread's cell starts in the chunk. For a cell before the chunk it wraps around. */
FUNCTION uint cellStart(uint t) {
    return tile_at + t * CELL - lead;
}

FUNCTION uint predictedWord(uint at) {
    return predicted[(chunk.raw_at + min(at, chunk.raw_size)) / 4];
}

/* Zeros stand in for what lies outside the chunk. */
FUNCTION void loadCell(uint t) {
    uint first = min(cellStart(t), chunk.raw_size);
    UNROLLED
    for (uint i = 0; i < CELL / 4 + 3; i++) {
        uint word = predictedWord(first + 4 * i);
        OWN(own_cell).words[i] = first + 4 * i < chunk.raw_size ? word : 0;
    }
}

FUNCTION uint ownByte(uint t, uint i) {
    return OWN(own_cell).words[i / 4] >> 8 * (i % 4) & 0xff;
}

/* The four bytes from the cell's byte `i` on. */
FUNCTION uint ownBytes(uint t, uint i) {
    return funnel(OWN(own_cell).words[i / 4], OWN(own_cell).words[i / 4 + 1], 8 * (i % 4));
}

FUNCTION void addCellToAdler(uint t) {
    uint sum = 0, ramp = 0;
    UNROLLED
    for (uint i = 0; i < CELL; i++) {
        sum += ownByte(t, i);
        ramp += i * ownByte(t, i);
    }
    addToAdler(t, chunk.raw_size - cellStart(t), sum, ramp);
}

FUNCTION uint mixed(uint first, uint second, uint third) {
    return first * 0x9e3779b1u + second * 0x85ebca6bu + third * 0xc2b2ae35u;
}

/* A slot and a tag, in a table of 2^slot_bits slots that starts at `first_slot`. */
FUNCTION uint hashOf(uint first, uint second, uint third, uint slot_bits, uint first_slot) {
    return (mixed(first, second, third) >> (32 - slot_bits - TAG_BITS)) + (first_slot << TAG_BITS);
}

FUNCTION void clearSlots(uint t) {
    UNROLLED
    for (uint i = 0; i < SLOTS / THREADS; i++)
        slots[i * THREADS + t] = 0;
}

FUNCTION void remember(uint hash, uint place) {
    InterlockedMax(slots[hash >> TAG_BITS], (place ^ (TILE - 1)) << TAG_BITS | lowBits(hash, TAG_BITS));
}

/* The distance to an earlier place with this hash, or 0. */
FUNCTION uint recall(uint hash, uint place) {
    uint entry = slots[hash >> TAG_BITS], earlier = entry >> TAG_BITS ^ (TILE - 1);
    return lowBits(entry ^ hash, TAG_BITS) == 0 && place - earlier <= FARTHEST_MATCH ? place - earlier : 0;
}
