// Copies a rectangle of a texture into a buffer of pixels, bit for bit.
#include "task.slang"
#include "texels.h"

[[vk::binding(PR_TEXELS_SAMPLED)]] [format("unknown")] Sampler2D<uint4> texels;
[[vk::binding(PR_TEXELS_BUFFER)]] RWStructuredBuffer<uint> pixels;
[[vk::push_constant]] PrTexelParams params;

[numthreads(PR_TASK_GROUP_WIDTH, PR_TASK_GROUP_HEIGHT, 1)]
void main(uint2 thread : SV_DispatchThreadID) {
    if (thread.x >= params.width || thread.y >= params.height)
        return;
    uint4 texel = texels.Load(int3(thread + uint2(params.x, params.y), 0));
    [ForceUnroll] for (uint i = 0; i < 4; i++)
        if (i < params.words)
            pixels[(thread.y * params.width + thread.x) * params.words + i] = texel[i];
}
