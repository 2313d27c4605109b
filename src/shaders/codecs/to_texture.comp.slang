// Copies a buffer of pixels into a texture, bit for bit.
#include "task.slang"
#include "texels.h"

[[vk::binding(PR_TEXELS_BUFFER)]] StructuredBuffer<uint> pixels;
[[vk::binding(PR_TEXELS_STORED)]] [format("unknown")] WTexture2D<uint4> texels;
[[vk::push_constant]] PrTexelParams params;

[numthreads(PR_TASK_GROUP_WIDTH, PR_TASK_GROUP_HEIGHT, 1)]
void main(uint2 thread : SV_DispatchThreadID) {
    if (thread.x >= params.width || thread.y >= params.height)
        return;
    uint4 texel;
    [ForceUnroll] for (uint i = 0; i < 4; i++)
        texel[i] = i < params.words ? pixels[(thread.y * params.width + thread.x) * params.words + i] : 0;
    texels.Store(thread + uint2(params.x, params.y), texel);
}
