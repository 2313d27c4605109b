// Copies a plain or run-length coded channel from the sides of DWA chunks into their lines, a thread for each pair
// of samples.
#include "task.slang"
#include "dwa.h"

READS(0) StructuredBuffer<uint> chunks;
READS(1) StructuredBuffer<uint> sides;
WRITES(0) RWStructuredBuffer<uint> raw;
[[vk::push_constant]] PrDwaParams params;

#define OUTPUT raw
#include "lines.slang"

uint sideSample(uint plane, uint area, uint index, uint type) {
    if (params.split == 0)
        return sampleAt(sides, plane + index * sampleBytes(type), type);
    uint sample = 0;
    [ForceUnroll] for (uint i = 0; i < 4; i++)
        if (i < sampleBytes(type))
            sample |= byteAt(sides, plane + i * area + index) << 8 * i;
    return sample;
}

[numthreads(PR_DWA_THREADS, 1, 1)]
void main(uint2 group : SV_GroupID, uint thread : SV_GroupIndex) {
    PrChunk chunk = chunkAt(chunks, group.y);
    uint pair = group.x * PR_DWA_THREADS + thread, across = (chunk.width + 1) / 2;
    uint x = pair % across * 2, y = pair / across, area = chunk.width * chunk.height, type = params.channels[0].type;
    if (chunk.packed_size == chunk.raw_size || y >= chunk.height)
        return;
    uint dc_bytes = 2 * blocksOf(chunk).x * blocksOf(chunk).y * params.cosine_count;
    uint plane = 4 * group.y * params.side_stride + dc_bytes + params.earlier * area, index = y * chunk.width + x;
    storePair(rowAt(chunk, y, params.pixel_bytes, params.channels[0].before), x, chunk.width, type,
              sideSample(plane, area, index, type), sideSample(plane, area, min(index + 1, area - 1), type));
}
