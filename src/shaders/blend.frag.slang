// The blend node.
#include "draw.slang"
#include "pixel/blend.h"

[[vk::push_constant]] PrBlendPushConstants pushed;

float4 main(float4 position : SV_Position) : SV_Target {
    PrNoParams none = {0};
    return rounded(vectorOf(blend(inputsAt(pushed.draw, pixelAt(pushed.draw, position)), none)), pushed.draw.store);
}
