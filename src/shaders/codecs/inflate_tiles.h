/* The inflater's output: tokens wait in a ring, and become bytes one tile at a time.
 *
 * A token is stored at the place of its first byte. A match is stored again at the start of each cell that it
 * runs into, so that a thread can read its cell without looking at any other. */
#pragma once

#include "inflate_codes.h"

/* A token is a literal, or a match's length times 65536 plus its distance. */
#define MATCH(length, distance) ((length) << 16 | (distance))

/* While a tile is resolved, each byte is a link of 16 bits: the index of the byte of the tile that it copies,
 * or else KNOWN plus its value. */
#define KNOWN 0x8000u
#define MOST_JUMPS 14 /* each doubles the reach of a link, and a tile has 2^13 bytes */

PR_STRUCT(Cell) {
    uint links[CELL];
};

PER_THREAD(Cell, own_cell);
SHARED uint unresolved; /* the number of the last jump after which some link was still open */

static uint scratch_at, ring_size;
static uint decoded;   /* the bytes that have tokens */
static uint written;   /* the bytes that are complete; whole tiles, until the end */
static bool plain;     /* there is no predictor to undo */
static uint last_byte; /* in its low eight bits, with the predictor undone */

/* The cells of a tile are interleaved, so that neighbouring threads read neighbouring words. */
FUNCTION uint tokenPlace(uint at) {
    return scratch_at + (at & (ring_size - TILE)) + at % CELL * THREADS + at % TILE / CELL;
}

FUNCTION uint historyPlace(uint at) {
    return scratch_at + ring_size + (at & (ring_size - 1)) / 4;
}

/* A literal has the length 0. */
FUNCTION void putToken(uint at, uint length, uint value) {
    uint end = at + length;
    scratch[tokenPlace(at)] = MATCH(length, value);
    if (length != 0 && value > at)
        InterlockedOr(refused, 1u);
    for (at = (at | (CELL - 1)) + 1; at < end; at += CELL)
        scratch[tokenPlace(at)] = MATCH(end - at, value);
}

FUNCTION void shareLinks(uint t) {
    UNROLLED
    for (uint i = 0; i < CELL / 2; i++)
        stage[i * THREADS + t] = OWN(own_cell).links[2 * i] | OWN(own_cell).links[2 * i + 1] << 16;
}

/* Bytes that come from earlier tiles are fetched at once. No load depends on another of its loop, so that
 * they can all be under way together. */
FUNCTION void readCell(uint t) {
    uint first = written + t * CELL, left = 0, token = 0, link = 0;
    uint fetched[CELL];
    UNROLLED
    for (uint i = 0; i < CELL; i++)
        fetched[i] = scratch[tokenPlace(written) + i * THREADS + t];
    UNROLLED
    for (uint i = 0; i < CELL; i++) {
        token = left != 0 ? token : first + i < decoded ? fetched[i] : 0;
        left = (left != 0 ? left : max(token >> 16, 1u)) - 1;
        OWN(own_cell).links[i] = token;
        bool is_far = token >= MATCH(1u, 0) && (token & 0xffff) > t * CELL + i;
        fetched[i] = scratch[historyPlace(is_far ? first + i - (token & 0xffff) : 0)];
    }
    UNROLLED
    for (uint i = 0; i < CELL; i++) {
        token = OWN(own_cell).links[i];
        uint distance = token & 0xffff, far = KNOWN | (fetched[i] >> 8 * ((i - distance) % 4) & 0xff);
        uint near = distance == 1 && i > 0 ? link : t * CELL + i - distance; /* a run shares one link */
        link = token < MATCH(1u, 0) ? KNOWN | (token & 0xff) : distance > t * CELL + i ? far : near;
        OWN(own_cell).links[i] = link;
    }
    shareLinks(t);
    if (t == 0)
        unresolved = 0;
}

FUNCTION void followLinks(uint t, uint jump) {
    uint all_known = KNOWN;
    UNROLLED
    for (uint i = 0; i < CELL; i++) {
        uint link = OWN(own_cell).links[i];
        if (link < KNOWN)
            link = stage[link % CELL / 2 * THREADS + link % TILE / CELL] >> 16 * (link % 2) & 0xffff;
        OWN(own_cell).links[i] = link;
        all_known &= link;
    }
    if (all_known == 0)
        InterlockedMax(unresolved, jump);
}

/* Keeps the cell for later matches, and adds it to the checksum and to the predictor's sum. */
FUNCTION void keepCell(uint t) {
    uint first = written + t * CELL, sum = 0, ramp = 0, word = 0;
    UNROLLED
    for (uint i = 0; i < CELL; i++) {
        uint value = OWN(own_cell).links[i] & 0xff;
        sum += value;
        ramp += i * value;
        word = word >> 8 | value << 24;
        if (i % 4 == 3)
            scratch[historyPlace(first + i)] = word;
    }
    addToAdler(t, chunk.raw_size - first, sum, ramp);
    offer(t, sum); /* each byte has 128 added, and a cell's worth of those is a multiple of 256 */
}

FUNCTION void undoPredictor(uint t) {
    uint first = written + t * CELL, value = last_byte + sumBefore(t), word = 0;
    if (first >= chunk.raw_size)
        return;
    UNROLLED
    for (uint i = 0; i < CELL; i++) {
        value = OWN(own_cell).links[i] + (plain ? 0 : value + 128);
        word = word >> 8 | value << 24;
        if (i % 4 == 3)
            raw[(chunk.raw_at + first + i) / 4] = word;
    }
}

/* Writes every tile whose tokens are all there. */
FUNCTION void writeTiles(void) {
    while (written + TILE <= decoded || (decoded == chunk.raw_size && written < decoded)) {
        TOGETHER(readCell(t));
        for (uint jump = 1; jump <= MOST_JUMPS; jump++) {
            TOGETHER(followLinks(t, jump));
            if (unresolved != jump)
                break;
            TOGETHER(shareLinks(t));
        }
        TOGETHER_IN_BUFFERS(keepCell(t));
        uint sum = addUp();
        TOGETHER(undoPredictor(t));
        last_byte += sum;
        written += TILE;
    }
}
