// Lists the value of each rank from the bitmap of a PIZ chunk, a workgroup for each chunk. Rank 0 is always the
// value 0, so its word holds the number of ranks. The host has checked the bitmap's size and that number.
#include "group.slang"
#include "group.h"
#include "piz.h"

READS(0) StructuredBuffer<uint> chunks;
READS(1) StructuredBuffer<uint> packed;
WRITES(0) RWStructuredBuffer<uint> values_of_ranks;
[[vk::push_constant]] PrPizParams params;

static const uint WORDS = PR_PIZ_BITMAP_WORDS / THREADS;

[numthreads(THREADS, 1, 1)]
void main(uint group : SV_GroupID, uint thread : SV_GroupIndex) {
    thread_in_group = thread;
    PrChunk chunk = chunkAt(chunks, group);
    if (chunk.packed_size == chunk.raw_size)
        return;
    uint range = wordAt(packed, chunk.packed_at), first = range & 0xffff, end = (range >> 16) + 1;
    uint words[WORDS], count = 0;
    [ForceUnroll] for (uint i = 0; i < WORDS; i++) {
        uint byte = first + 4 * (thread * WORDS + i);
        uint bits = byte < end ? wordAt(packed, chunk.packed_at + 4 + byte - first) : 0;
        words[i] = (end - byte < 4 ? lowBits(bits, 8 * (end - byte)) : bits) & (byte == 0 ? ~1u : ~0u);
        count += countbits(words[i]);
    }
    TOGETHER(offer(t, count));
    uint total = addUp() + 1, table = group * params.rank_stride, rank = sumBefore(thread) + 1;
    [ForceUnroll] for (uint i = 0; i < WORDS; i++)
        for (uint bits = words[i]; bits != 0 && rank < params.rank_stride; bits &= bits - 1)
            values_of_ranks[table + rank++] = 8 * first + 32 * (thread * WORDS + i) + firstbitlow(bits);
    if (thread == 0)
        values_of_ranks[table] = min(total, params.rank_stride);
}
