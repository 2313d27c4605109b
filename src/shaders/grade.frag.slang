// The grade node.
#include "draw.slang"

[[vk::push_constant]] PrGradePushConstants pushed;

float4 main(float4 position : SV_Position) : SV_Target {
    Pixel pixel = inputsAt(pushed.draw, pixelAt(pushed.draw, position));
    return rounded(vectorOf(grade(pixel, pushed.params)), pushed.draw.store);
}
