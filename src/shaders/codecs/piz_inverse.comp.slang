// Undoes the wavelet of PIZ chunks and turns ranks into values, a thread for two by two samples of a channel.
// Each thread works down from the coarsest level by itself. That repeats work, but needs no barrier and no
// shared memory, whatever the size of the chunk.
#include "task.slang"
#include "piz.h"
#include "wavelet.slang"

READS(0) StructuredBuffer<uint> chunks;
READS(1) StructuredBuffer<uint> channels;
READS(2) StructuredBuffer<uint> values;
READS(3) StructuredBuffer<uint> values_of_ranks;
WRITES(0) RWStructuredBuffer<uint> raw;
[[vk::push_constant]] PrPizParams params;

#define OUTPUT raw
#include "lines.slang"

static uint2 size;
static uint plane, type, table, rank_count;

uint2 storedAt(uint2 at) {
    at = min(at, size - 1);
    return splitSample(sampleAt(values, plane + (at.y * size.x + at.x) * sampleBytes(type), type));
}

uint valueOf(uint rank) { return rank > 0 && rank < rank_count ? values_of_ranks[table + rank] : 0; }

uint sampleOf(uint2 ranks) { return valueOf(ranks.x) | (type == PR_CHANNEL_HALF ? 0 : valueOf(ranks.y) << 16); }

[numthreads(PR_PIZ_QUAD_THREADS, 1, 1)]
void main(uint2 group : SV_GroupID, uint thread : SV_GroupIndex) {
    PrChunk chunk = chunkAt(chunks, group.y);
    uint channel = group.x / params.groups_per_channel, across = (chunk.width + 1) / 2;
    uint quad = group.x % params.groups_per_channel * PR_PIZ_QUAD_THREADS + thread;
    uint2 at = 2 * uint2(quad % across, quad / across);
    if (chunk.packed_size == chunk.raw_size || at.y >= chunk.height)
        return;
    uint before = channels[2 * channel];
    type = channels[2 * channel + 1];
    size = uint2(chunk.width, chunk.height);
    plane = chunk.raw_at + before * size.x * size.y;
    table = group.y * params.rank_stride;
    rank_count = values_of_ranks[table];

    uint bias = waveletBias(rank_count), spacing = max((1u << firstbithigh(min(size.x, size.y))) / 2, 1);
    uint2 a = storedAt(at & ~(2 * spacing - 1)), b, c, d;
    for (;; spacing /= 2) {
        uint2 corner = at & ~(2 * spacing - 1);
        bool2 paired = pairings(corner, spacing, size);
        b = storedAt(corner + uint2(spacing, 0));
        c = storedAt(corner + uint2(0, spacing));
        d = storedAt(corner + spacing);
        if (paired.y)
            stepBack(a, c, bias);
        if (all(paired)) {
            stepBack(b, d, bias);
            stepBack(c, d, bias);
        }
        if (paired.x)
            stepBack(a, b, bias);
        if (spacing == 1)
            break;
        bool2 far = (at & spacing) != 0;
        a = far.y ? (far.x ? d : c) : (far.x ? b : a);
    }
    storePair(rowAt(chunk, at.y, params.pixel_bytes, before), at.x, size.x, type, sampleOf(a), sampleOf(b));
    if (at.y + 1 < size.y)
        storePair(rowAt(chunk, at.y + 1, params.pixel_bytes, before), at.x, size.x, type, sampleOf(c), sampleOf(d));
}
