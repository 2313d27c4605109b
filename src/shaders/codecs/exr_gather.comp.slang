// Lays the chunks of an OpenEXR part end to end, each behind its leader, as they go into the file. A chunk
// that did not shrink is stored as it is. There is a workgroup for each chunk, and the output is the host's
// memory, so every word is written once and neighbouring threads write neighbouring words.
#include "task.slang"
#include "chunks.h"

READS(0) StructuredBuffer<uint> chunks;
READS(1) StructuredBuffer<uint> packed;
READS(2) StructuredBuffer<uint> raw;
READS(3) StructuredBuffer<uint> verdicts;
WRITES(0) RWStructuredBuffer<uint> file;
[[vk::push_constant]] PrGatherParams params;

groupshared uint bytes_before;

uint leaderBytes() { return params.part < 0 ? 8 : 12; }

uint storedSize(uint index) {
    uint size = chunkAt(chunks, index).raw_size;
    return params.compressed != 0 ? min(verdicts[index], size) : size;
}

// A leader is the part's number, if the file has several, and then the chunk's first line and its size.
uint leaderWord(uint index, uint word) {
    word += params.part < 0 ? 1 : 0;
    return word == 0 ? params.part : word == 1 ? params.first_line + index * params.chunk_height : storedSize(index);
}

uint dataWord(PrChunk chunk, uint size, uint at) {
    if (size < chunk.raw_size)
        return wordAt(packed, chunk.packed_at + at);
    return wordAt(raw, chunk.raw_at + at);
}

// Counts from the chunk's leader, and may reach into the first word of the next.
uint byteNearEdge(uint index, PrChunk chunk, uint size, uint at) {
    uint leader = leaderBytes();
    if (at < leader)
        return leaderWord(index, at / 4) >> 8 * (at % 4) & 0xff;
    if (at < leader + size)
        return dataWord(chunk, size, at - leader) & 0xff;
    return leaderWord(index + 1, 0) >> 8 * (at - leader - size) & 0xff;
}

[numthreads(PR_TASK_THREADS, 1, 1)]
void main(uint group : SV_GroupID, uint thread : SV_GroupIndex) {
    if (thread == 0)
        bytes_before = 0;
    GroupMemoryBarrierWithGroupSync();
    uint leader = leaderBytes(), sum = 0;
    for (uint i = thread; i < group; i += PR_TASK_THREADS)
        sum += leader + storedSize(i);
    InterlockedAdd(bytes_before, sum);
    GroupMemoryBarrierWithGroupSync();

    // The chunk writes the words that start inside it. Threads start at a multiple of 128 bytes, since the bus
    // carries whole aligned pieces fastest.
    PrChunk chunk = chunkAt(chunks, group);
    uint start = bytes_before, size = storedSize(group);
    for (uint place = (start & ~127u) + 4 * thread; place < start + leader + size; place += 4 * PR_TASK_THREADS) {
        uint at = place - start, word = 0;
        if (place < start)
            continue;
        if (at >= leader && at + 4 <= leader + size) {
            word = dataWord(chunk, size, at - leader);
        } else {
            [ForceUnroll] for (uint i = 0; i < 4; i++)
                word |= byteNearEdge(group, chunk, size, at + i) << 8 * i;
        }
        file[place / 4] = word;
    }
}
