// Fetches the corners of Dear ImGui's triangles.
#include "draw.h"

[[vk::binding(DRAW_BINDING_VERTICES)]] StructuredBuffer<uint> words;
[[vk::binding(DRAW_BINDING_INDICES)]] StructuredBuffer<uint> indices;
[[vk::push_constant]] ConstantBuffer<DrawConstants> draw;

struct Corner {
    float4 position : SV_Position;
    float2 uv : UV;
    float4 color : COLOR;
};

Corner main(uint vertex : SV_VulkanVertexID) {
    uint first = indices[draw.first_index + vertex] * DRAW_VERTEX_WORDS;
    float4 place = asfloat(uint4(words[first], words[first + 1], words[first + 2], words[first + 3]));
    float4 color = float4((words[first + 4] >> uint4(0, 8, 16, 24)) & 255) / 255;
    return {float4(place.xy / draw.sizes.xy * 2 - 1, 0, 1), place.zw, color};
}
