// One axis of a blur, a tap at a time.
#include "draw.slang"

[[vk::push_constant]] PrBlurPushConstants pushed;

float4 main(float4 position : SV_Position) : SV_Target {
    // Field by field: copying the struct takes an OpCopyLogical, with which Mesa 22 makes no pipeline.
    int reach = pushed.params.reach;
    int2 at = pixelAt(pushed.draw, position), direction = pushed.params.vertical != 0 ? int2(0, 1) : int2(1, 0);
    float4 sum = 0;
    for (int tap = -reach; tap <= reach; tap++)
        sum += tables[pushed.draw.table + reach + tap] *
               firstInput(pushed.draw, clampInto(cornersOf(pushed.params.edge_clamp), at + tap * direction));
    return rounded(sum, pushed.draw.store);
}
