// Two triangles for each quad.
#include "quad.h"

// Each Quad as four rows. A struct would be read with OpCopyLogical, which Mesa 22 refuses.
[[vk::binding(QUAD_BINDING_QUADS)]] StructuredBuffer<int4> rows;
[[vk::push_constant]] ConstantBuffer<float2> window;

struct Corner {
    float4 position : SV_Position;
    nointerpolation float4 shape : SHAPE;
    nointerpolation float4 color : COLOR;
    nointerpolation float radius : RADIUS;
    nointerpolation int3 facts : FACTS;
};

Corner main(uint vertex : SV_VulkanVertexID) {
    uint first = vertex / 6 * 4, corner = vertex % 6 < 3 ? vertex % 6 : vertex % 6 - 2;
    float4 covered = asfloat(rows[first]);
    int4 rest = rows[first + 3];
    float2 at = float2(corner % 2 == 0 ? covered.x : covered.z, corner < 2 ? covered.y : covered.w);
    return {float4(at / window * 2 - 1, 0, 1), asfloat(rows[first + 1]), asfloat(rows[first + 2]), asfloat(rest.x),
            rest.yzw};
}
