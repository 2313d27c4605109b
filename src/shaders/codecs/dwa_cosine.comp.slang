// Turns the blocks of one group of channels in DWA chunks into samples. A workgroup takes PR_DWA_GROUP_BLOCKS
// blocks of each channel through shared memory: tokens, rows, columns, and then colours.
#include "task.slang"
#include "dwa.h"
#include "samples.slang"

READS(0) StructuredBuffer<uint> chunks;
READS(1) StructuredBuffer<uint> tokens;
READS(2) StructuredBuffer<uint> starts;
READS(3) StructuredBuffer<uint> sides;
WRITES(0) RWStructuredBuffer<uint> raw;
WRITES(1) RWStructuredBuffer<uint> verdicts;
[[vk::push_constant]] PrDwaParams params;

#define OUTPUT raw
#include "lines.slang"

// The place in its block of each coefficient, in the order of the tokens.
static const uint PLACES[64] = {0,  1,  8,  16, 9,  2,  3,  10, 17, 24, 32, 25, 18, 11, 4,  5,
                                12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6,  7,  14, 21, 28,
                                35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51,
                                58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63};

groupshared uint places[64];
groupshared float blocks[3][PR_DWA_GROUP_BLOCKS][65]; // the spare value spreads the blocks over the banks

static bool refused;

// What infinities and NaNs turn into is left to the host.
float coefficientOf(uint bits) {
    refused = refused || (bits & 0x7c00) == 0x7c00;
    return asfloat(halfToFloat(bits));
}

// `token` may be nonsense if the chunk has been refused.
void readBlock(uint channel, uint slot, uint dc, uint first_token, uint token) {
    blocks[channel][slot][0] = coefficientOf(dc);
    for (uint place = 1; place <= AC_COUNT;) {
        uint bits = halfAt(tokens, 2 * (first_token + min(token++, 2 * params.token_stride - 1)));
        if (bits < ZEROS)
            blocks[channel][slot][places[place]] = coefficientOf(bits);
        place += bits < ZEROS ? 1 : bits == ZEROS ? AC_COUNT : bits - ZEROS;
    }
}

// The inverse cosine transform of eight values. `cN` is cos(N pi / 16) / 2, with pi cut off at 3.14159 as it is in
// OpenEXR, so that fewer samples round the other way.
void transform(uint channel, uint slot, uint first, uint step) {
    const float c1 = 0.4903927, c2 = 0.4619398, c3 = 0.4157349, c4 = 0.3535536, c5 = 0.2777855, c6 = 0.1913422,
                c7 = 0.09754573;
    float v[8];
    [ForceUnroll] for (uint i = 0; i < 8; i++)
        v[i] = blocks[channel][slot][first + i * step];
    float sum = c4 * (v[0] + v[4]), difference = c4 * (v[0] - v[4]);
    float outer = c2 * v[2] + c6 * v[6], inner = c6 * v[2] - c2 * v[6];
    float4 even = float4(sum + outer, difference + inner, difference - inner, sum - outer);
    float4 odd = float4(c1, c3, c5, c7) * v[1] + float4(c3, -c7, -c1, -c5) * v[3] + float4(c5, -c1, c7, c3) * v[5] +
                 float4(c7, -c5, c3, -c1) * v[7];
    [ForceUnroll] for (uint i = 0; i < 4; i++) {
        blocks[channel][slot][first + i * step] = even[i] + odd[i];
        blocks[channel][slot][first + (7 - i) * step] = even[i] - odd[i];
    }
}

float3 colorAt(uint slot, uint place) {
    float luma = blocks[0][slot][place];
    if (params.count == 1)
        return luma;
    float blue = blocks[1][slot][place], red = blocks[2][slot][place];
    return luma + float3(1.5747 * red, -0.1873 * blue - 0.4682 * red, 1.8556 * blue);
}

// A value is rounded to a half before the curve and after it. From 4 on, which the curve takes to 735, one step of
// the first half is 0.9% of the result. So the host decides if a value there could round either way.
uint sampleOf(float value, uint type) {
    const float DOUBT = 1e-6, LARGEST = 65504, OVERFLOW = 65520;
    uint bits = floatToHalf(asuint(value));
    refused = refused || !(abs(value) < LARGEST);
    if (params.curved != 0) {
        if (abs(value) >= 4 && floatToHalf(asuint(value * (1 - DOUBT))) != floatToHalf(asuint(value * (1 + DOUBT))))
            refused = true;
        float level = asfloat(halfToFloat(bits & 0x7fff));
        float light = level == 0 ? 0 : level <= 1 ? pow(level, 2.2) : exp(2.2 * (min(level, 8) - 1));
        bits = bits & 0x8000 | (light < OVERFLOW ? floatToHalf(asuint(light)) : 0x7c00);
    }
    return type == PR_CHANNEL_HALF ? bits : halfToFloat(bits);
}

// Neighbouring threads write neighbouring pairs of samples.
void writeSamples(PrChunk chunk, uint first_block, uint thread) {
    uint slot = thread / 4 % PR_DWA_GROUP_BLOCKS, across = blocksOf(chunk).x;
    uint2 corner = 8 * uint2((first_block + slot) % across, (first_block + slot) / across);
    for (uint y = thread / (4 * PR_DWA_GROUP_BLOCKS); y < 8; y += PR_DWA_THREADS / (4 * PR_DWA_GROUP_BLOCKS)) {
        uint x = thread % 4 * 2;
        if (corner.x + x >= chunk.width || corner.y + y >= chunk.height)
            continue;
        float3 left = colorAt(slot, 8 * y + x), right = colorAt(slot, 8 * y + x + 1);
        [ForceUnroll] for (uint i = 0; i < 3; i++) {
            uint type = params.channels[i].type, row = rowAt(chunk, corner.y + y, params.pixel_bytes, params.channels[i].before);
            if (i < params.count)
                storePair(row, corner.x + x, chunk.width, type, sampleOf(left[i], type), sampleOf(right[i], type));
        }
    }
}

[numthreads(PR_DWA_THREADS, 1, 1)]
void main(uint2 group : SV_GroupID, uint thread : SV_GroupIndex) {
    PrChunk chunk = chunkAt(chunks, group.y);
    uint block_count = blocksOf(chunk).x * blocksOf(chunk).y, first_block = group.x * PR_DWA_GROUP_BLOCKS;
    if (chunk.packed_size == chunk.raw_size || first_block >= block_count)
        return;
    refused = false;
    uint slot = thread % PR_DWA_GROUP_BLOCKS, line = thread / PR_DWA_GROUP_BLOCKS, block = first_block + slot;
    if (thread < 64)
        places[thread] = PLACES[thread];
    [ForceUnroll] for (uint i = 0; i < 3 * 8; i++)
        blocks[i / 8][slot][8 * line + i % 8] = 0;
    GroupMemoryBarrierWithGroupSync();

    // DC values go channel after channel, and the tokens of a group go block after block.
    if (line < params.count && block < block_count) {
        uint earlier = params.earlier * block_count;
        uint dc = halfAt(sides, 4 * group.y * params.side_stride + 2 * (earlier + line * block_count + block));
        uint token = starts[group.y * params.start_stride + earlier + block * params.count + line];
        readBlock(line, slot, dc, 2 * group.y * params.token_stride, token);
    }
    GroupMemoryBarrierWithGroupSync();
    for (uint channel = 0; channel < params.count; channel++)
        transform(channel, slot, 8 * line, 1);
    GroupMemoryBarrierWithGroupSync();
    for (uint channel = 0; channel < params.count; channel++)
        transform(channel, slot, line, 8);
    GroupMemoryBarrierWithGroupSync();
    writeSamples(chunk, first_block, thread);
    if (refused)
        InterlockedOr(verdicts[group.y], PR_CHUNK_REFUSED);
}
