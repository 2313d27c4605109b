// The least or the greatest of ops/extreme.h, a thread for each pixel.
#include "compute.slang"
#include "ops/extreme.h"

bool isVertical() { return (head_variant & PR_EXTREME_VERTICAL) != 0; }

float4 extremes(float4 a, float4 b) {
    [ForceUnroll] for (int i = 0; i < 4; i++)
        a[i] = extremeOf(head_variant, a[i], b[i]);
    return a;
}

// Of the two pixels that far away.
float4 pairAt(int4 edge_clamp, int2 at, int distance) {
    int2 offset = isVertical() ? int2(0, distance) : int2(distance, 0);
    return extremes(readSlot<PR_SLOT_HEAD>(clampInto(edge_clamp, at - offset)), readSlot<PR_SLOT_HEAD>(clampInto(edge_clamp, at + offset)));
}

float4 extremeAt(PrExtremeParams params, int2 at) {
    int4 edge_clamp = cornersOf(params.edge_clamp);
    float4 extreme = readSlot<PR_SLOT_HEAD>(clampInto(edge_clamp, at));
    for (int t = 1; t <= params.reach; t++)
        extreme = extremes(extreme, pairAt(edge_clamp, at, clamp(t * params.stride, 0, params.limit)));
    if (params.fraction > 0) {
        float4 wider = extremes(extreme, pairAt(edge_clamp, at, params.limit + 1));
        [ForceUnroll] for (int i = 0; i < 4; i++)
            extreme[i] = partWay(extreme[i], wider[i], params.fraction);
    }
    return extreme;
}

// Reorders the rows so that those of a workgroup lie `stride` apart, and so find each other's taps in the cache.
uint interleaved(uint row, uint stride, uint rows) {
    uint block = stride * PR_GROUP_HEIGHT, within = row % block, first = row - within;
    return first + block > rows ? row : first + within / PR_GROUP_HEIGHT + within % PR_GROUP_HEIGHT * stride;
}

[numthreads(PR_GROUP_WIDTH, PR_GROUP_HEIGHT, 1)]
void main(uint2 thread : SV_DispatchThreadID) {
    PrExtremeParams params = PARAMS_OF(PrExtremeParams, PR_ROW_HEAD);
    int4 rect = outputRect();
    int2 at = rect.xy + int2(thread.x, isVertical() ? interleaved(thread.y, params.stride, rect.w - rect.y) : thread.y);
    if (all(at < rect.zw))
        finish(contains(headWindow(), at) ? extremeAt(params, at) : float4(0), at);
}
