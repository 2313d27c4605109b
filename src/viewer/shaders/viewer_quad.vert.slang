// Two triangles for each quad.
#include "quad.h"

[[vk::binding(QUAD_BINDING_QUADS)]] StructuredBuffer<Quad> quads;
[[vk::push_constant]] ConstantBuffer<float2> window;

struct Corner {
    float4 position : SV_Position;
    nointerpolation float4 shape : SHAPE;
    nointerpolation float4 color : COLOR;
    nointerpolation float radius : RADIUS;
    nointerpolation int3 facts : FACTS;
};

float4 vectorOf(float values[4]) { return float4(values[0], values[1], values[2], values[3]); }

Corner main(uint vertex : SV_VulkanVertexID) {
    Quad quad = quads[vertex / 6];
    uint corner = vertex % 6 < 3 ? vertex % 6 : vertex % 6 - 2;
    float4 covered = vectorOf(quad.covered);
    float2 at = float2(corner % 2 == 0 ? covered.x : covered.z, corner < 2 ? covered.y : covered.w);
    return {float4(at / window * 2 - 1, 0, 1), vectorOf(quad.shape), vectorOf(quad.color), quad.radius,
            int3(quad.kind, quad.first, quad.flags)};
}
