// Takes one layer out of the lines of OpenEXR chunks, a thread for each RGBA pixel.
#include "task.slang"
#include "chunks.h"
#include "samples.slang"

READS(0) StructuredBuffer<uint> chunks;
READS(1) StructuredBuffer<uint> packed;
READS(2) StructuredBuffer<uint> raw;
WRITES(0) RWStructuredBuffer<uint2> pixels;
[[vk::push_constant]] PrUnpackParams params;

// The two bytes at an even place in a chunk's lines.
uint pairAt(PrChunk chunk, uint at) {
    if (chunk.packed_size == chunk.raw_size)
        return wordAt(packed, chunk.packed_at + at) & 0xffff;
    if (params.split == 0)
        return raw[(chunk.raw_at + at) / 4] >> 8 * (at & 2) & 0xffff;
    uint even = chunk.raw_at + at / 2;
    return byteAt(raw, even) | byteAt(raw, even + chunk.raw_size / 2) << 8;
}

uint sampleAt(PrChunk chunk, uint2 at, PrChannelPlace channel, bool is_alpha) {
    if (channel.type == PR_CHANNEL_MISSING)
        return !is_alpha ? 0 : params.to_float != 0 ? asuint(1.0f) : 0x3c00;
    uint row = (at.y * params.pixel_bytes + channel.before) * chunk.width;
    if (channel.type == PR_CHANNEL_HALF) {
        uint sample = pairAt(chunk, row + 2 * at.x);
        return params.to_float != 0 ? halfToFloat(sample) : sample;
    }
    uint sample = pairAt(chunk, row + 4 * at.x) | pairAt(chunk, row + 4 * at.x + 2) << 16;
    if (channel.type == PR_CHANNEL_FLOAT)
        return sample;
    uint2 floats = uintToFloats(sample);
    return channel.type == PR_CHANNEL_UINT ? floats.x : floats.y;
}

[numthreads(PR_TASK_GROUP_WIDTH, PR_TASK_GROUP_HEIGHT, 1)]
void main(uint2 thread : SV_DispatchThreadID) {
    if (thread.x >= params.width || thread.y >= params.height)
        return;
    uint2 at = uint2(params.x, params.y) + thread, size = uint2(params.chunk_width, params.chunk_height);
    uint2 cell = at / size;
    PrChunk chunk = chunkAt(chunks, cell.y * params.columns + cell.x);
    uint4 pixel;
    [ForceUnroll] for (int i = 0; i < 4; i++)
        pixel[i] = sampleAt(chunk, at - cell * size, {params.channels[i].before, params.channels[i].type}, i == 3);
    uint index = thread.y * params.width + thread.x;
    if (params.to_float != 0) {
        pixels[2 * index] = pixel.xy;
        pixels[2 * index + 1] = pixel.zw;
    } else {
        pixels[index] = pixel.xz | pixel.yw << 16;
    }
}
