// Puts the components of RGBA pixels into the lines of OpenEXR chunks, a thread for each pair of pixels. It
// also counts the pixels that hold a NaN or an Inf.
#include "task.slang"
#include "chunks.h"
#include "samples.slang"

READS(0) StructuredBuffer<uint2> pixels;
WRITES(0) RWStructuredBuffer<uint> raw;
WRITES(1) RWStructuredBuffer<uint> non_finite;
[[vk::push_constant]] PrPackParams params;

uint4 pixelAt(uint index) {
    if (params.from_float != 0)
        return uint4(pixels[2 * index], pixels[2 * index + 1]);
    uint2 halves = pixels[index];
    return uint4(halves.x & 0xffff, halves.x >> 16, halves.y & 0xffff, halves.y >> 16);
}

uint countNonFinite(uint4 pixel) {
    uint exponent = params.from_float != 0 ? 0x7f800000 : 0x7c00;
    return any((pixel & exponent) == exponent) ? 1 : 0;
}

uint converted(uint sample, uint type) {
    if ((params.from_float != 0) == (type == PR_CHANNEL_FLOAT))
        return sample;
    return type == PR_CHANNEL_FLOAT ? halfToFloat(sample) : floatToHalf(sample);
}

// With an odd width, threads share words. The buffer then starts out as zeros, and each adds its own bits.
void store(uint at, uint word) {
    if (params.width % 2 == 0) {
        raw[at / 4] = word;
        return;
    }
    uint shift = 8 * (at & 2);
    InterlockedOr(raw[at / 4], word << shift);
    if (shift != 0)
        InterlockedOr(raw[at / 4 + 1], word >> 16);
}

[numthreads(PR_TASK_GROUP_WIDTH, PR_TASK_GROUP_HEIGHT, 1)]
void main(uint2 thread : SV_DispatchThreadID) {
    uint x = 2 * thread.x, y = thread.y, index = y * params.width + x;
    if (x >= params.width || y >= params.height)
        return;
    bool has_right = x + 1 < params.width;
    uint4 left = pixelAt(index), right = has_right ? pixelAt(index + 1) : uint4(0);
    uint found = countNonFinite(left) + countNonFinite(right);
    if (found != 0)
        InterlockedAdd(non_finite[0], found);
    uint line = y / params.chunk_height * params.chunk_stride +
                y % params.chunk_height * params.pixel_bytes * params.width;
    [ForceUnroll] for (int i = 0; i < 4; i++) {
        PrChannelPlace channel = {params.channels[i].before, params.channels[i].type};
        uint row = line + channel.before * params.width;
        uint first = converted(left[i], channel.type), second = converted(right[i], channel.type);
        if (channel.type == PR_CHANNEL_HALF)
            store(row + 2 * x, first | second << 16);
        if (channel.type == PR_CHANNEL_FLOAT)
            store(row + 4 * x, first);
        if (channel.type == PR_CHANNEL_FLOAT && has_right)
            store(row + 4 * x + 4, second);
    }
}
