// One axis of a blur, a tap at a time.
#include "draw.slang"

[[vk::push_constant]] PrBlurPushConstants pushed;

float4 main(float4 position : SV_Position) : SV_Target {
    PrFilterParams filter = pushed.params;
    int2 at = pixelAt(pushed.draw, position), step = filter.vertical != 0 ? int2(0, 1) : int2(1, 0);
    float4 sum = 0;
    for (int tap = -filter.reach; tap <= filter.reach; tap++)
        sum += tables[pushed.draw.table + filter.reach + tap] *
               firstInput(pushed.draw, clampInto(cornersOf(filter.hold), at + tap * step));
    return rounded(sum, pushed.draw.store);
}
