// Draws a file's texture into a slot of the pool.
#include "draw.slang"

[[vk::push_constant]] PrReadPushConstants pushed;

float4 main(float4 position : SV_Position) : SV_Target {
    return rounded(firstInput(pushed.draw, pixelAt(pushed.draw, position)), pushed.draw.store);
}
