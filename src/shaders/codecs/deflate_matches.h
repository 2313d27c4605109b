/* The deflater's search: turns a tile of a chunk into literals and matches.
 *
 * Each thread tries a few distances for its whole cell: those at which pictures tend to repeat, and those
 * that hash tables suggest. */
#pragma once

#include "deflate_blocks.h"
#include "deflate_cells.h"

/* While a tile is parsed, the stage has a record for each cell. It says how far past its end a parse gets
 * that enters it at each byte, three to a word. The last word also has the farthest of those, and where the
 * real parse enters. */
#define RECORD_WORDS 6
#define EXIT_BITS 10
#define FARTHEST_EXIT_AT 10
#define ENTRY_AT 20

SHARED uint next_entry; /* where the parse enters the next tile */

PR_STRUCT(Matches) {
    uint tokens[CELL]; /* the best for each byte */
    uint taken;        /* a bit for each token that the parse uses */
    uint tried;        /* the last distance */
};

PER_THREAD(Matches, own_matches);

static uint tokens_at, token_count; /* in `scratch` */

/* A bit for each of the 16 bytes from `at` on that equals the one `distance` before it. `at` starts a cell.
 */
FUNCTION uint equalBytes(uint at, uint distance) {
    uint from = at - distance, low = predictedWord(from), equal = 0;
    UNROLLED
    for (uint i = 0; i < CELL / 4; i++) {
        uint high = predictedWord(from + 4 * i + 4);
        uint differ = funnel(low, high, 8 * (from % 4)) ^ predictedWord(at + 4 * i);
        uint zeros = ~(((differ & 0x7f7f7f7fu) + 0x7f7f7f7fu) | differ) & 0x80808080u;
        equal |= zeros * 0x00204081u >> 28 << 4 * i; /* the product gathers the four bits */
        low = high;
    }
    return lowBits(equal, min(chunk.raw_size - at, (uint)CELL));
}

/* A token is a literal, or a match's length times 65536 plus what its distance lacks of 65536. So the greater
 * of two is the longer, or else the nearer. */
#define MATCH(length, distance) ((length)*65536 + 65536 - (distance))

FUNCTION uint lengthOfToken(uint token) {
    return max(token >> 16, 1u);
}

FUNCTION uint distanceOfToken(uint token) {
    return 65536 - (token & 0xffff);
}

FUNCTION void tryDistance(uint t, uint distance) {
    uint first = cellStart(t);
    bool done = OWN(own_matches).tokens[CELL - 1] >> 16 == LONGEST_MATCH &&
                OWN(own_matches).tokens[0] >> 16 == LONGEST_MATCH;
    if (distance == 0 || distance > min(first, (uint)FARTHEST_MATCH) || distance == OWN(own_matches).tried ||
        done)
        return;
    OWN(own_matches).tried = distance;
    uint equal = equalBytes(first, distance), length = 0;
    for (uint more = equal >> (CELL - 1) != 0 ? CELL : 0; more == CELL; length += more) {
        uint at = first + CELL + length;
        more = at < chunk.raw_size && length < LONGEST_MATCH ? firstbitlow(~equalBytes(at, distance)) : 0;
    }
    UNROLLED
    for (uint back = 1; back <= CELL; back++) {
        length = (equal >> (CELL - back) & 1) != 0 ? min(length + 1, (uint)LONGEST_MATCH) : 0;
        OWN(own_matches).tokens[CELL - back] =
            max(OWN(own_matches).tokens[CELL - back], MATCH(length, distance));
    }
}

/* The three hash tables lie one after the other. The first has every place, by four bytes. The second has
 * only the start of each cell, by twelve bytes, and so reaches far back. The third has a few slots for each
 * stretch of the tile, by eight bytes, and finds the patterns of gradients, which slowly change. */
#define SHORT_SLOT_BITS 11
#define LONG_SLOT_BITS 10
#define LOCAL_SLOT_BITS 5
#define LOCAL_CELLS 32

FUNCTION uint shortHash(uint t, uint i) {
    return hashOf(ownBytes(t, i), 0, 0, SHORT_SLOT_BITS, 0);
}

FUNCTION uint longHash(uint t, uint i) {
    return hashOf(ownBytes(t, i), ownBytes(t, i + 4), ownBytes(t, i + 8), LONG_SLOT_BITS,
                  1 << SHORT_SLOT_BITS);
}

FUNCTION uint localHash(uint t, uint i) {
    uint first = (1 << SHORT_SLOT_BITS) + (1 << LONG_SLOT_BITS) + (t / LOCAL_CELLS << LOCAL_SLOT_BITS);
    return hashOf(ownBytes(t, i), ownBytes(t, i + 4), 0, LOCAL_SLOT_BITS, first);
}

/* Each quarter of the cell suggests a distance from the first table, and each half one from the others. They
 * wait in the cell's record, the third table's in the upper halves of its words. */
FUNCTION void suggestDistances(uint t) {
    uint place = tile_at + t * CELL, near = 0, far = 0, local = 0;
    UNROLLED
    for (uint i = 0; i < CELL; i++) {
        near = i % 4 != 0 && near != 0 ? near : recall(shortHash(t, i), place + i);
        far = i % 8 != 0 && far != 0 ? far : recall(longHash(t, i), place + i);
        local = i % 4 != 0 && local != 0 ? local : recall(localHash(t, i), place + i);
        if (i % 4 == 3)
            stage[(2 + i / 4) * THREADS + t] = near | local << 16;
        if (i % 8 == 7)
            stage[i / 8 * THREADS + t] = far;
    }
}

/* What a literal will cost is guessed from a sample of the tile's bytes, leaving out the runs. No code is in
 * use while a tile is parsed, so the sample is counted in `lengths`, with its size after the last byte. */
#define SAMPLE_SIZE 256
#define SAMPLES_PER_CELL 4

FUNCTION void forgetMatches(uint t) {
    UNROLLED
    for (uint i = 0; i < CELL; i++)
        OWN(own_matches).tokens[i] = 0;
    OWN(own_matches).tried = 0;
    if (t <= SAMPLE_SIZE)
        lengths[t] = 0;
}

/* Before the tile is in the tables, they suggest earlier tiles, and afterwards mostly the tile itself.
 * Pictures also repeat the last byte, the last float, the channel before and the line above. */
FUNCTION void searchCell(uint t, bool first_round, uint channel, uint line) {
    if (cellStart(t) >= chunk.raw_size)
        return;
    suggestDistances(t);
    for (uint i = 0; i < 4 + RECORD_WORDS; i++) {
        uint usual = i == 2 ? channel : i == 3 ? line : i + 1;
        uint suggested = stage[(i < 4 ? i + 2 : i - 4) * THREADS + t];
        tryDistance(t, i >= 4 ? suggested & 0xffff : first_round ? usual : suggested >> 16);
    }
}

/* A distance that suits one cell often suits those near it. */
#define NEIGHBOURS 6

FUNCTION void shareDistance(uint t) {
    uint token = OWN(own_matches).tokens[CELL / 2];
    stage[t] = token >> 16 >= CELL / 2 ? distanceOfToken(token) : 0;
}

FUNCTION void tryNeighbours(uint t) {
    for (uint i = 0; i < NEIGHBOURS && cellStart(t) < chunk.raw_size; i++)
        tryDistance(t, stage[(i % 2 == 0 ? t - 1 - i / 2 : t + 1 + i / 2) % THREADS]);
}

/* The bytes of a run would all fight over one slot, so only its first is remembered. */
FUNCTION void rememberCell(uint t) {
    uint place = tile_at + t * CELL;
    if (cellStart(t) >= chunk.raw_size)
        return;
    UNROLLED
    for (uint i = 0; i < CELL; i++) {
        uint before = max(i, 1u) - 1;
        if (i == 0 || ownBytes(t, i) != ownBytes(t, before))
            remember(shortHash(t, i), place + i);
        if (ownBytes(t, i) != ownBytes(t, before) || ownBytes(t, i + 4) != ownBytes(t, before + 4))
            remember(localHash(t, i), place + i);
    }
    remember(longHash(t, 0), place);
}

FUNCTION uint distanceSymbol(uint distance) {
    uint extra = distance <= 4 ? 0 : firstbithigh(distance - 1) - 1;
    return 2 * extra + ((distance - 1) >> extra);
}

FUNCTION void sampleCell(uint t) {
    if (cellStart(t) >= chunk.raw_size ||
        (ownBytes(t, 0) == ownBytes(t, 1) && ownBytes(t, 0) == ownBytes(t, 8)))
        return;
    InterlockedAdd(lengths[SAMPLE_SIZE], (uint)SAMPLES_PER_CELL);
    UNROLLED
    for (uint i = 0; i < SAMPLES_PER_CELL; i++)
        InterlockedAdd(lengths[ownByte(t, 5 * i)], 1u);
}

/* Of all the cell's bytes. The logarithm of a square counts half bits. */
FUNCTION uint literalBits(uint t) {
    uint size = lengths[SAMPLE_SIZE] + 1, all = firstbithigh(size * size), halves = 0;
    UNROLLED
    for (uint i = 0; i < CELL; i++) {
        uint count = lengths[ownByte(t, i)] + 1;
        halves += max(all - firstbithigh(count * count), 2u);
    }
    return halves / 2;
}

#define MATCH_BITS 10 /* a guess at those of a match, but for the extra bits of its distance */

/* A byte stays a literal if its match would take more bits, or if the next byte has a longer one. Then the
 * exits follow from the back. */
FUNCTION void chooseTokens(uint t) {
    uint bits = literalBits(t), later = 0, farthest = 0;
    uint exits[CELL];
    UNROLLED
    for (uint back = 1; back <= CELL; back++) {
        uint i = CELL - back, token = OWN(own_matches).tokens[i], length = token >> 16;
        uint cost = MATCH_BITS + distanceExtraBits(distanceSymbol(distanceOfToken(token)));
        bool pays = length >= 3 && length * bits > cost * CELL, yields = later > length;
        later = pays ? length : 0;
        length = pays && !yields ? length : 1;
        OWN(own_matches).tokens[i] = length > 1 ? token : ownByte(t, i);
        exits[i] = i + length - CELL;
        UNROLLED
        for (uint next = 1; next < CELL; next++)
            if (next > i && next == i + length)
                exits[i] = exits[next];
        farthest = max(farthest, exits[i]);
    }
    UNROLLED
    for (uint word = 0; word < RECORD_WORDS - 1; word++)
        stage[word * THREADS + t] =
            exits[3 * word] | exits[3 * word + 1] << EXIT_BITS | exits[3 * word + 2] << 2 * EXIT_BITS;
    stage[(RECORD_WORDS - 1) * THREADS + t] =
        exits[CELL - 1] | farthest << FARTHEST_EXIT_AT | CELL << ENTRY_AT;
}

/* Every parse passes through the start of a cell that no match reaches into, so a walk can begin there. */
FUNCTION void findWalkStarts(uint t, uint entry) {
    bool starts = t * CELL >= entry;
    UNROLLED
    for (uint back = 1; back <= LONGEST_MATCH / CELL + 1; back++) {
        uint farthest =
            lowBits(stage[(RECORD_WORDS - 1) * THREADS + t - min(back, t)] >> FARTHEST_EXIT_AT, EXIT_BITS);
        starts = starts && (back > t || farthest <= (back - 1) * CELL);
    }
    offer(t, starts || t == entry / CELL ? 1 : 0);
}

/* Follows the parse from cell to cell, up to the start of the next walk. */
FUNCTION void walkCells(uint t, uint entry) {
    uint at = max(t * CELL, entry);
    bool walking = sums[sumsPlace(t)] != 0;
    while (walking) {
        uint cell = at / CELL, i = at % CELL;
        uint leaves = lowBits(stage[i / 3 * THREADS + cell] >> i % 3 * EXIT_BITS, EXIT_BITS);
        stage[(RECORD_WORDS - 1) * THREADS + cell] = i << ENTRY_AT;
        at = (cell + 1) * CELL + leaves;
        if (at >= TILE)
            next_entry = at - TILE;
        walking = at < TILE && sums[sumsPlace(at % TILE / CELL)] == 0;
    }
}

FUNCTION void takeTokens(uint t) {
    uint next = stage[(RECORD_WORDS - 1) * THREADS + t] >> ENTRY_AT, first = cellStart(t), taken = 0;
    UNROLLED
    for (uint i = 0; i < CELL; i++) {
        taken |= next == i ? 1u << i : 0;
        next += next == i ? lengthOfToken(OWN(own_matches).tokens[i]) : 0;
    }
    OWN(own_matches).taken =
        first < chunk.raw_size ? lowBits(taken, min(chunk.raw_size - first, (uint)CELL)) : 0;
    offer(t, countbits(OWN(own_matches).taken));
}

FUNCTION void storeTokens(uint t) {
    uint at = tokens_at + token_count + sumBefore(t);
    UNROLLED
    for (uint i = 0; i < CELL; i++) {
        uint token = OWN(own_matches).tokens[i];
        if ((OWN(own_matches).taken >> i & 1) != 0) {
            scratch[at++] = token;
            InterlockedAdd(counts[token < 256 ? token : END_OF_BLOCK + 1 + lengthSymbol(token >> 16)], 1u);
            if (token >= 256)
                InterlockedAdd(counts[FIRST_DISTANCE + distanceSymbol(distanceOfToken(token))], 1u);
        }
    }
}

/* Adds the tokens that start in the tile at `tile_at` to those that are waiting. */
FUNCTION void parseTile(uint channel, uint line) {
    uint entry = next_entry;
    TOGETHER(loadCell(t); addCellToAdler(t); forgetMatches(t));
    for (uint round = 0; round < 2; round++) {
        TOGETHER(searchCell(t, round == 0, channel, line));
        TOGETHER(if (round == 0) rememberCell(t); if (round == 0) sampleCell(t));
    }
    TOGETHER(shareDistance(t));
    TOGETHER(tryNeighbours(t));
    TOGETHER(chooseTokens(t));
    TOGETHER(findWalkStarts(t, entry));
    TOGETHER(walkCells(t, entry));
    TOGETHER(takeTokens(t));
    uint count = addUp();
    TOGETHER_IN_BUFFERS(storeTokens(t));
    token_count += count;
}
