// Finds the first token of each block in a DWA chunk, a workgroup for each chunk.
//
// A block ends with a token that says so, or else with its 63rd coefficient. So a token's place in its block
// follows from the coefficients since the last such token, and threads can work that out side by side.
#include "group.slang"
#include "group.h"
#include "dwa.h"

READS(0) StructuredBuffer<uint> chunks;
READS(1) StructuredBuffer<uint> ac_streams; // of PrChunk
READS(2) StructuredBuffer<uint> tokens;
WRITES(0) RWStructuredBuffer<uint> starts;
WRITES(1) RWStructuredBuffer<uint> verdicts;
[[vk::push_constant]] PrDwaParams params;

// The place in a block at which each span ends, had it started at 0. SETTLED is added if its start does not matter.
static const uint SETTLED = 1 << 16;
groupshared uint span_ends[THREADS];

static uint index, first, end, block_count;

struct Walk {
    uint place, blocks;
    bool settled, overran;
}

// Goes over the thread's span, a word of two tokens at a time. Blocks are counted where they start.
Walk walk(uint place, uint blocks, bool writes) {
    Walk state = {place, blocks, false, false};
    for (uint at = first; at < end; at += 2) {
        uint pair = tokens[index * params.token_stride + at / 2];
        [ForceUnroll] for (uint i = 0; i < 2; i++) {
            if (at + i >= end)
                continue;
            uint token = pair >> 16 * i & 0xffff;
            if (writes && state.place == 0 && state.blocks < block_count)
                starts[index * params.start_stride + state.blocks] = at + i;
            state.blocks += state.place == 0 ? 1 : 0;
            state.place = token == ZEROS ? AC_COUNT : state.place + (token > ZEROS ? token - ZEROS : 1);
            state.settled = state.settled || token == ZEROS;
            state.overran = state.overran || state.place > AC_COUNT;
            state.place -= state.place >= AC_COUNT ? AC_COUNT : 0;
        }
    }
    return state;
}

[numthreads(THREADS, 1, 1)]
void main(uint group : SV_GroupID, uint thread : SV_GroupIndex) {
    thread_in_group = thread;
    PrChunk chunk = chunkAt(chunks, group);
    if (chunk.packed_size == chunk.raw_size)
        return;
    uint count = chunkAt(ac_streams, group).raw_size / 2;
    uint span = (count + 2 * THREADS - 1) / (2 * THREADS) * 2;
    index = group;
    first = thread * span;
    end = min(first + span, count);
    block_count = blocksOf(chunk).x * blocksOf(chunk).y * params.cosine_count;

    Walk guess = walk(0, 0, false);
    TOGETHER(span_ends[t] = guess.place % AC_COUNT + (guess.settled ? SETTLED : 0));
    uint place = 0;
    for (uint other = thread; other > 0 && place < SETTLED; other--)
        place += span_ends[other - 1];
    place = place % SETTLED % AC_COUNT;
    TOGETHER(offer(t, walk(place, 0, false).blocks));
    uint total = addUp();
    Walk last = walk(place, sumBefore(thread), true);
    if (last.overran || (thread == THREADS - 1 && (last.place != 0 || total != block_count)))
        InterlockedOr(verdicts[group], PR_CHUNK_REFUSED);
}
