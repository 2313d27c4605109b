/* A workgroup deflates one ZIP chunk of grainy pixels, in which a search for matches would find nothing. It
 * codes only bytes and long runs, which is several times as fast. Other chunks are left to deflate.h.
 *
 * The includer declares the buffers `predicted` and `packed`. */
#pragma once

#define ROUND_BITS (16 * 15) /* a cell of literals */
#define SLOTS 2048

#include "deflate_blocks.h"
#include "deflate_cells.h"

/* Grain is recognized in the even bytes, which are the low ones. One place in 16 is probed, chosen by its
 * next six bytes, so that a copy of it is probed too. Enough must be probed, and few of those seen before.
 * Probes are weighed by the bits that their bytes take as literals, which is what a match would save. */
#define PROBE_SHARE 16
#define FEWEST_PROBES 32u
#define BYTES_PER_PROBE 256
#define WEIGHT_PER_REPEAT 8

/* The search for matches takes as long for one chunk as for all. So if a part is grainy as a whole, a second
 * round takes even chunks that repeat this much. */
#define LENIENT_WEIGHT_PER_REPEAT 2

/* A run is made of whole cells, and starts afresh so often that it fits into a match. */
#define RUN_CELLS 16

PR_STRUCT(Probes) {
    uint made, weight, repeated_weight;
    uint places; /* a bit for each of the cell's that is probed, until it is found to repeat */
};

PER_THREAD(Probes, own_probes);
SHARED uint run_cells[THREADS / RUN_CELLS]; /* a bit for each cell that repeats the byte before it */

FUNCTION uint probeHash(uint t, uint i) {
    return hashOf(ownBytes(t, i), ownBytes(t, i + 4) & 0xffff, 0, 11, 0);
}

/* A predicted byte of 128 is no change from the one before. */
FUNCTION uint probeWeight(uint t, uint i) {
    uint weight = 1;
    UNROLLED
    for (uint k = 0; k < 4; k++) {
        uint value = ownByte(t, i + k);
        weight += firstbithigh(2 * (max(value, 128u) - min(value, 128u)) + 1);
    }
    return weight;
}

/* Runs are not probed: they are coded well either way. */
FUNCTION void chooseProbes(uint t) {
    uint places = 0;
    UNROLLED
    for (uint i = 0; i < CELL; i++) {
        bool chosen = mixed(0, ownBytes(t, i), ownBytes(t, i + 4) & 0xffff) < ~0u / PROBE_SHARE;
        if (chosen && ownBytes(t, i) != ownBytes(t, i + 1)) {
            places |= 1u << i;
            OWN(own_probes).weight += probeWeight(t, i);
        }
    }
    OWN(own_probes).places = places;
    OWN(own_probes).made += countbits(places);
}

FUNCTION void probe(uint t, bool remembers) {
    uint place = tile_at + t * CELL;
    UNROLLED
    for (uint i = 0; i < CELL; i++) {
        bool probed = (OWN(own_probes).places >> i & 1) != 0;
        if (probed && remembers) {
            remember(probeHash(t, i), place + i);
        } else if (probed && recall(probeHash(t, i), place + i) != 0) {
            OWN(own_probes).repeated_weight += probeWeight(t, i);
            OWN(own_probes).places ^= 1u << i;
        }
    }
}

static uint chunk_weight, chunk_repeated_weight; /* of the probes, once isGrainy has made them */

FUNCTION bool isGrainy(uint weight_per_repeat) {
    TOGETHER(clearSlots(t);
             OWN(own_probes).made = OWN(own_probes).weight = OWN(own_probes).repeated_weight = 0);
    for (tile_at = 0; tile_at < halfway; tile_at += TILE) {
        TOGETHER(loadCell(t); chooseProbes(t); probe(t, false));
        TOGETHER(probe(t, true));
        TOGETHER(probe(t, false));
    }
    TOGETHER(offer(t, OWN(own_probes).made));
    uint made = addUp();
    TOGETHER(offer(t, OWN(own_probes).weight));
    chunk_weight = addUp();
    TOGETHER(offer(t, OWN(own_probes).repeated_weight));
    chunk_repeated_weight = addUp();
    return made >= max(chunk.raw_size / BYTES_PER_PROBE, FEWEST_PROBES) &&
           chunk_repeated_weight * weight_per_repeat <= chunk_weight;
}

FUNCTION void markRun(uint t) {
    uint first = cellStart(t), run = (predictedWord(first - 1) >> 24) * 0x01010101u;
    bool is_run = first != 0 && first < chunk.raw_size && first + CELL <= chunk.raw_size;
    UNROLLED
    for (uint i = 0; i < CELL / 4; i++)
        is_run = is_run && OWN(own_cell).words[i] == run;
    if (is_run)
        InterlockedOr(run_cells[t / RUN_CELLS], 1u << t % RUN_CELLS);
}

FUNCTION void loadTile(void) {
    TOGETHER(loadCell(t); if (t < THREADS / RUN_CELLS) run_cells[t] = 0);
    TOGETHER(markRun(t));
}

/* The bytes of the run that starts with a thread's cell, or 0. */
FUNCTION uint runLength(uint t) {
    uint cells = run_cells[t / RUN_CELLS] << 1 >> t % RUN_CELLS; /* from the one before it on */
    return cells % 2 != 0 ? 0 : CELL * firstbitlow(~(cells >> 1));
}

FUNCTION uint literalCount(uint t) {
    bool in_run = (run_cells[t / RUN_CELLS] >> t % RUN_CELLS & 1) != 0;
    return in_run ? 0 : min(chunk.raw_size - min(cellStart(t), chunk.raw_size), (uint)CELL);
}

FUNCTION void countCell(uint t) {
    uint run = runLength(t), literals = literalCount(t);
    if (run != 0)
        InterlockedAdd(counts[END_OF_BLOCK + 1 + lengthSymbol(run)], 1u);
    UNROLLED
    for (uint i = 0; i < CELL; i++)
        if (i < literals)
            InterlockedAdd(counts[ownByte(t, i)], 1u);
    addCellToAdler(t);
}

FUNCTION void offerCell(uint t) {
    uint run = runLength(t), literals = literalCount(t);
    UNROLLED
    for (uint i = 0; i < PIECES; i++) {
        uint first = 2 * i < literals ? counts[ownByte(t, 2 * i)] : 0;
        uint second = 2 * i + 1 < literals ? counts[ownByte(t, 2 * i + 1)] : 0;
        setCodedPiece(t, i, first, second / 16, second % 16);
    }
    if (run != 0) {
        uint symbol = lengthSymbol(run);
        setCodedPiece(t, 0, counts[END_OF_BLOCK + 1 + symbol], run - 3, lengthExtraBits(symbol));
        setCodedPiece(t, 1, counts[FIRST_DISTANCE], 0, 0);
    }
    offerPieces(t);
}

FUNCTION void offerBlockEnd(uint t) {
    clearPieces(t);
    if (t == 0)
        setCodedPiece(t, 0, counts[END_OF_BLOCK], 0, 0);
    offerPieces(t);
}

/* Gives the packed size of a chunk, or 0 if it is not grainy. Its even bytes are one block, and its odd ones
 * another. */
FUNCTION uint deflateGrain(PrChunk given, bool lenient) {
    chunk = given;
    divideChunk();
    if (!isGrainy(lenient ? LENIENT_WEIGHT_PER_REPEAT : WEIGHT_PER_REPEAT))
        return 0;
    startStream();
    for (uint block = 0; block < 2; block++) {
        uint from = block * halfway, to = block == 0 ? halfway : lead + chunk.raw_size;
        for (tile_at = from; tile_at < to; tile_at += TILE) {
            loadTile();
            TOGETHER(countCell(t));
        }
        startBlock(to - from, block == 1);
        for (tile_at = from; tile_at < to; tile_at += TILE) {
            loadTile();
            TOGETHER(offerCell(t));
            writePieces();
        }
        TOGETHER(offerBlockEnd(t));
        writePieces();
        TOGETHER(clearCounts(t));
    }
    return finishStream();
}
