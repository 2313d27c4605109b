// Shapes and text: a corner's colour, times the cover that the font's texture gives. The result is premultiplied.
#include "draw.h"

[[vk::binding(DRAW_BINDING_TEXTURES)]] Sampler2D<float4> textures[2];
[[vk::push_constant]] ConstantBuffer<DrawConstants> draw;

float4 main(float4 position : SV_Position, float2 uv : UV, float4 color : COLOR) : SV_Target {
    bool inside = all(position.xy >= draw.clip.xy) && all(position.xy < draw.clip.zw);
    return float4(color.rgb, 1) * (inside ? color.a * textures[0].SampleLevel(uv, 0).r : 0);
}
