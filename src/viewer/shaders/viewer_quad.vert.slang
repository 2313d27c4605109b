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

// Copying a whole struct or array out of a buffer is an OpCopyLogical, which older drivers refuse.
#define VECTOR(values) float4(values[0], values[1], values[2], values[3])

Corner main(uint vertex : SV_VulkanVertexID) {
    uint index = vertex / 6, corner = vertex % 6 < 3 ? vertex % 6 : vertex % 6 - 2;
    float4 covered = VECTOR(quads[index].covered);
    float2 at = float2(corner % 2 == 0 ? covered.x : covered.z, corner < 2 ? covered.y : covered.w);
    return {float4(at / window * 2 - 1, 0, 1), VECTOR(quads[index].shape), VECTOR(quads[index].color),
            quads[index].radius, int3(quads[index].kind, quads[index].first, quads[index].flags)};
}
