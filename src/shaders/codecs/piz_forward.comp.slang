// Turns the values of raw chunks into ranks and puts those through PIZ's wavelet. A chunk of 32 lines has at most
// five levels, so a workgroup can take some columns of one channel by themselves.
#include "task.slang"
#include "piz.h"
#include "wavelet.slang"

READS(0) StructuredBuffer<uint> chunks;
READS(1) StructuredBuffer<uint> channels;
READS(2) StructuredBuffer<uint> raw;
READS(3) StructuredBuffer<uint2> ranks;
WRITES(0) RWStructuredBuffer<uint> values;
[[vk::push_constant]] PrPizParams params;

#define OUTPUT values
#include "lines.slang"

groupshared uint tile[PR_PIZ_LINES][PR_PIZ_TILE_WIDTH + 1];

uint rankOf(uint value, uint table) {
    uint2 entry = ranks[table + value / 32];
    return value == 0 ? 0 : entry.y + countbits(entry.x & ((1u << value % 32) - 1));
}

void transform(uint2 at, uint spacing, bool2 paired, uint bias) {
    uint2 far = at + spacing;
    uint2 a = splitSample(tile[at.y][at.x]), b = splitSample(tile[at.y][far.x]);
    uint2 c = splitSample(tile[far.y][at.x]), d = splitSample(tile[far.y][far.x]);
    if (paired.x)
        stepForward(a, b, bias);
    if (all(paired)) {
        stepForward(c, d, bias);
        stepForward(b, d, bias);
    }
    if (paired.y)
        stepForward(a, c, bias);
    tile[at.y][at.x] = joinSample(a);
    tile[at.y][far.x] = joinSample(b);
    tile[far.y][at.x] = joinSample(c);
    tile[far.y][far.x] = joinSample(d);
}

[numthreads(PR_PIZ_TILE_WIDTH * PR_PIZ_LINES / 4, 1, 1)]
void main(uint2 group : SV_GroupID, uint thread : SV_GroupIndex) {
    PrChunk chunk = chunkAt(chunks, group.y);
    uint channel = group.x / params.groups_per_channel, before = channels[2 * channel], type = channels[2 * channel + 1];
    uint2 size = uint2(chunk.width, chunk.height), origin = uint2(group.x % params.groups_per_channel * PR_PIZ_TILE_WIDTH, 0);
    uint2 own = 2 * uint2(thread % (PR_PIZ_TILE_WIDTH / 2), thread / (PR_PIZ_TILE_WIDTH / 2));
    uint table = group.y * PR_PIZ_BITMAP_WORDS, bytes = sampleBytes(type);
    [ForceUnroll] for (uint i = 0; i < 4; i++) {
        uint2 place = own + uint2(i % 2, i / 2), at = min(origin + place, size - 1);
        uint sample = sampleAt(raw, rowAt(chunk, at.y, params.pixel_bytes, before) + at.x * bytes, type);
        tile[place.y][place.x] = rankOf(sample & 0xffff, table) | (bytes == 4 ? rankOf(sample >> 16, table) << 16 : 0);
    }
    uint2 last = ranks[table + PR_PIZ_BITMAP_WORDS - 1];
    uint bias = waveletBias(last.y + countbits(last.x));
    [ForceUnroll] for (uint spacing = 1; spacing < PR_PIZ_LINES; spacing *= 2) {
        uint across = PR_PIZ_TILE_WIDTH / 2 / spacing;
        uint2 at = 2 * spacing * uint2(thread % across, thread / across);
        if (at.y < PR_PIZ_LINES)
            transform(at, spacing, pairings(origin + at, spacing, size), bias);
        GroupMemoryBarrierWithGroupSync();
    }
    [ForceUnroll] for (uint i = 0; i < 2; i++) {
        uint x = origin.x + own.x, y = own.y + i, row = chunk.raw_at + (before * size.y + y * bytes) * size.x;
        if (x < size.x && y < size.y)
            storePair(row, x, size.x, type, tile[y][own.x], tile[y][own.x + 1]);
    }
}
