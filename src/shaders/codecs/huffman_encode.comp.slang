// Finishes PIZ chunks with the Huffman stream of their values, a workgroup for each. pr_exr_huffman.h has the
// format. The workgroup counts the symbols, makes and writes the code, and goes over the values again to write
// them. In both rounds it takes one tile after another, and each thread has a cell of the tile.
#include "group.slang"
#include "group.h"
#include "huffman_lengths.slang"
#include "piz.h"

READS(0) StructuredBuffer<uint> chunks;
READS(1) StructuredBuffer<uint4> values;
WRITES(0) RWStructuredBuffer<uint> packed; // zeros, after the bitmap
WRITES(1) RWStructuredBuffer<uint> verdicts;
WRITES(2) globallycoherent RWStructuredBuffer<uint> entries; // zeros; then counts; then code * 32 + length

static const uint CELL = 16, TILE = CELL * THREADS;
static const uint RUN_CELLS = 15; // a run has at most 255 values
static const uint HEADER_BYTES = 20, SHORT_GAP = 59, LONG_GAP = 63, LEAST_LONG_GAP = 6, LONGEST_GAP = 261;
static const uint SET_WORDS = THREADS / 32; // of a set that has a bit for each thread

// Most values are small differences, around 0 or around 0x8000. Their entries are kept in shared memory.
static const uint NEAR = 1024, NEAR_SLOTS = 4 * NEAR;
groupshared uint near_entries[NEAR_SLOTS];

groupshared uint repeating[2][SET_WORDS + 1]; // the cells that only repeat the value before them; tiles take turns
groupshared uint with_length[LONGEST + 1][SET_WORDS]; // symbols of a round; the set of length 0 has all of them
groupshared uint coded_before[LONGEST + 1];           // the symbols of each length in earlier rounds
groupshared uint used_rounds[PR_PIZ_CODE_WORDS / THREADS];
groupshared uint first_symbol, run_symbol, run_count, literal_count;

static PrChunk chunk;
static uint table;    // this chunk's first word in `entries`
static uint next_bit; // of the packed chunk

static uint cell[CELL], cell_size; // the thread's values, of which a run leaves none to write
static uint cell_run;              // the length of the run that starts in this cell, or 0

// NEAR_SLOTS or more for a symbol that has no slot.
uint slotOf(uint symbol) {
    uint moved = symbol + NEAR;
    return (moved & 0x7fff) < 2 * NEAR ? (moved & 0x7fff) + (moved >> 15 & 1) * 2 * NEAR : NEAR_SLOTS;
}

uint symbolOfSlot(uint slot) { return slot % (2 * NEAR) + slot / (2 * NEAR) * 0x8000 - NEAR & 0xffff; }

// Gathers bits, most significant first, and adds them to the packed chunk. What does not fit there is dropped.
struct Writer {
    uint at, word;

    [mutating] void flush() {
        if (word != 0 && at / 32 * 4 < chunk.raw_size)
            InterlockedOr(packed[chunk.packed_at / 4 + at / 32], swapBytes(word));
    }

    // From 1 to 32 bits.
    [mutating] void put(uint bits, uint count) {
        uint top = bits << (32 - count), used = at % 32;
        word |= top >> used;
        if (used + count >= 32) {
            flush();
            word = top << 1 << (31 - used);
        }
        at += count;
    }
}

void loadCell(uint t, uint tile) {
    uint count = chunk.raw_size / 2, first = tile * TILE + t * CELL, at = chunk.raw_at / 16, last = (count - 1) / 8;
    uint4 eights[2] = {values[at + min(first / 8, last)], values[at + min(first / 8 + 1, last)]};
    uint before = values[at + min(max(first / 8, 1) - 1, last)].w >> 16;
    cell_size = min(count - min(first, count), CELL);
    bool repeats = first > 0 && cell_size == CELL;
    [ForceUnroll] for (uint i = 0; i < CELL; i++) {
        cell[i] = eights[i / 8][i % 8 / 2] >> 16 * (i % 2) & 0xffff;
        repeats = repeats && cell[i] == before;
    }
    if (repeats)
        InterlockedOr(repeating[tile % 2][t / 32], 1u << t % 32);
    if (t < SET_WORDS)
        repeating[1 - tile % 2][t] = 0;
}

// Repeating cells join up into runs, which also end at every RUN_CELLS-th thread.
void findRun(uint t, uint tile) {
    uint first = t - t % RUN_CELLS, own = t - first;
    uint set = lowBits(funnel(repeating[tile % 2][first / 32], repeating[tile % 2][first / 32 + 1], first % 32), RUN_CELLS);
    bool repeats = (set >> own & 1) != 0, follows = (set << 1 >> own & 1) != 0;
    cell_run = repeats && !follows ? CELL * firstbitlow(~set >> own) : 0;
    cell_size = repeats ? 0 : cell_size;
}

void clearRepeating(uint t) {
    if (t < 2 * (SET_WORDS + 1))
        repeating[t % 2][t / 2] = 0;
}

void start(uint t) {
    clearRepeating(t);
    for (uint slot = t; slot < NEAR_SLOTS; slot += THREADS)
        near_entries[slot] = 0;
    if (t < BUCKETS)
        bucket_sizes[t] = 0;
    if (t < PR_PIZ_CODE_WORDS / THREADS)
        used_rounds[t] = 0;
    if (t <= LONGEST)
        coded_before[t] = 0;
    if (t == 0) {
        first_symbol = ~0u;
        run_symbol = run_count = literal_count = 0;
    }
}

void countCell(uint t, uint tile) {
    findRun(t, tile);
    if (cell_run != 0)
        InterlockedAdd(run_count, 1);
    [ForceUnroll] for (uint i = 0; i < CELL; i++) {
        uint slot = slotOf(cell[i]);
        if (i < cell_size && slot < NEAR_SLOTS)
            InterlockedAdd(near_entries[slot], 1);
        else if (i < cell_size)
            InterlockedAdd(entries[table + cell[i]], 1);
    }
}

void storeNearCounts(uint t) {
    for (uint slot = t; slot < NEAR_SLOTS; slot += THREADS)
        entries[table + symbolOfSlot(slot)] = near_entries[slot];
}

void noteSymbol(uint symbol, uint count) {
    InterlockedAdd(bucket_sizes[bucketOf(count)], 1);
    used_rounds[symbol / THREADS] = 1;
}

void surveySymbols(uint t) {
    uint least = ~0u, after = 0, total = 0;
    for (uint first = t; first < 65536; first += 8 * THREADS) {
        uint counts[8];
        [ForceUnroll] for (uint i = 0; i < 8; i++)
            counts[i] = entries[table + first + i * THREADS];
        [ForceUnroll] for (uint i = 0; i < 8; i++)
            if (counts[i] != 0) {
                noteSymbol(first + i * THREADS, counts[i]);
                least = min(least, first + i * THREADS);
                after = first + i * THREADS + 1;
                total += counts[i];
            }
    }
    InterlockedMin(first_symbol, least);
    InterlockedMax(run_symbol, after);
    InterlockedAdd(literal_count, total);
}

// The run has a code even if there is none.
void makeCode(uint t) {
    if (t != 0)
        return;
    uint runs = max(run_count, 1);
    entries[table + run_symbol] = runs;
    noteSymbol(run_symbol, runs);
    chooseLengths(literal_count + runs);
}

// How many threads before `end` have a symbol of that length.
uint countBefore(uint length, uint end) {
    uint count = 0;
    [ForceUnroll] for (uint i = 0; i < SET_WORDS; i++) {
        uint set = with_length[length][i];
        count += i > end / 32 ? 0 : countbits(i < end / 32 ? set : lowBits(set, end % 32));
    }
    return count;
}

// One more than the last thread before `end` that has a symbol, or 0.
uint afterLastBefore(uint end) {
    uint after = 0;
    [ForceUnroll] for (uint i = 0; i < SET_WORDS; i++) {
        uint set = i > end / 32 ? 0 : i < end / 32 ? with_length[0][i] : lowBits(with_length[0][i], end % 32);
        after = set != 0 ? 32 * i + firstbithigh(set) + 1 : after;
    }
    return after;
}

uint entryFor(uint t, uint length) {
    uint rank = coded_before[length] + countBefore(length, t);
    if (length + 1 >= longest) {
        uint of_longest = coded_before[longest] + countBefore(longest, t);
        if (length == longest && of_longest >= shortened) {
            rank -= shortened;
        } else {
            length = longest - 1;
            rank = (length > 0 ? coded_before[length] + countBefore(length, t) : 0) + min(of_longest, shortened);
        }
    }
    return (first_codes[length] + rank) * 32 + length;
}

uint gapBits(uint gap) {
    uint rest = gap % LONGEST_GAP;
    return gap / LONGEST_GAP * 14 + (rest >= LEAST_LONG_GAP ? 14 : rest > 0 ? 6 : 0);
}

void putGap(inout Writer writer, uint gap) {
    for (; gap >= LEAST_LONG_GAP; gap -= min(gap, LONGEST_GAP))
        writer.put(LONG_GAP << 8 | min(gap, LONGEST_GAP) - LEAST_LONG_GAP, 14);
    if (gap > 0)
        writer.put(gap == 1 ? 0 : SHORT_GAP + gap - 2, 6);
}

// Gives codes to the symbols from `first` on, one for each thread, and writes their lengths. `listed` is the first
// symbol that the lengths have not yet accounted for.
void assignCodes(uint t, uint first, inout uint listed) {
    uint count = entries[table + first + t], length = count != 0 ? bucket_lengths[bucketOf(count)] : 0;
    TOGETHER(if (t < (LONGEST + 1) * SET_WORDS) with_length[t / SET_WORDS][t % SET_WORDS] = 0);
    if (length != 0) {
        InterlockedOr(with_length[0][t / 32], 1u << t % 32);
        InterlockedOr(with_length[length][t / 32], 1u << t % 32);
    }
    GroupMemoryBarrierWithGroupSync();
    uint after = afterLastBefore(t), gap = after != 0 ? t - after : first + t - listed;
    uint entry = length != 0 ? entryFor(t, length) : 0;
    listed = first + afterLastBefore(THREADS);
    TOGETHER(offer(t, length != 0 ? gapBits(gap) + 6 : 0));
    uint bits = addUp();
    if (length != 0) {
        entries[table + first + t] = entry;
        Writer writer = {next_bit + sumBefore(t), 0};
        putGap(writer, gap);
        writer.put(entry % 32, 6);
        writer.flush();
    }
    next_bit += bits;
    TOGETHER_IN_BUFFERS(if (t <= LONGEST) coded_before[t] += countBefore(t, THREADS));
}

void loadNearCodes(uint t) {
    clearRepeating(t);
    for (uint slot = t; slot < NEAR_SLOTS; slot += THREADS)
        near_entries[slot] = entries[table + symbolOfSlot(slot)];
}

// Replaces the cell's values by their entries.
void measureCell(uint t, uint tile, uint run_entry) {
    findRun(t, tile);
    uint bits = cell_run != 0 ? run_entry % 32 + 8 : 0;
    [ForceUnroll] for (uint i = 0; i < CELL; i++) {
        uint slot = slotOf(cell[i]);
        if (i >= cell_size)
            cell[i] = 0;
        else if (slot < NEAR_SLOTS)
            cell[i] = near_entries[slot];
        else
            cell[i] = entries[table + cell[i]];
    }
    [ForceUnroll] for (uint i = 0; i < CELL; i++)
        bits += cell[i] % 32;
    offer(t, bits);
}

void writeCell(uint t, uint run_entry) {
    Writer writer = {next_bit + sumBefore(t), 0};
    if (cell_run != 0)
        writer.put(run_entry / 32 << 8 | cell_run, run_entry % 32 + 8);
    [ForceUnroll] for (uint i = 0; i < CELL; i++)
        if (i < cell_size)
            writer.put(cell[i] / 32, cell[i] % 32);
    writer.flush();
}

[numthreads(THREADS, 1, 1)]
void main(uint group : SV_GroupID, uint thread : SV_GroupIndex) {
    thread_in_group = thread;
    chunk = chunkAt(chunks, group);
    table = group * PR_PIZ_CODE_WORDS;
    uint tiles = (chunk.raw_size / 2 + TILE - 1) / TILE, range = packed[chunk.packed_at / 4];
    TOGETHER(start(t));
    for (uint tile = 0; tile < tiles; tile++) {
        TOGETHER(loadCell(t, tile));
        TOGETHER(countCell(t, tile));
    }
    TOGETHER_IN_BUFFERS(storeNearCounts(t));
    TOGETHER(surveySymbols(t));
    TOGETHER_IN_BUFFERS(makeCode(t));

    // The bitmap is followed by the size of the stream.
    uint stream_at = 8 + max(int(range >> 16) + 1 - int(range & 0xffff), 0), listed = first_symbol;
    next_bit = 8 * (stream_at + HEADER_BYTES);
    for (uint round = 0; round <= run_symbol / THREADS; round++)
        if (used_rounds[round] != 0)
            assignCodes(thread, round * THREADS, listed);
    uint codes_at = (next_bit + 7) / 8, run_entry = entries[table + run_symbol];
    next_bit = 8 * codes_at;
    TOGETHER(loadNearCodes(t));
    for (uint tile = 0; tile < tiles; tile++) {
        TOGETHER(loadCell(t, tile));
        TOGETHER(measureCell(t, tile, run_entry));
        uint bits = addUp();
        writeCell(thread, run_entry);
        next_bit += bits;
    }
    if (thread != 0)
        return;
    uint size = (next_bit + 7) / 8;
    uint header[] = {size - stream_at, first_symbol, run_symbol, codes_at - stream_at - HEADER_BYTES, next_bit - 8 * codes_at};
    Writer writer = {8 * (stream_at - 4), 0};
    [ForceUnroll] for (uint i = 0; i < 5; i++)
        writer.put(swapBytes(header[i]), 32);
    writer.flush();
    verdicts[group] = size;
}
