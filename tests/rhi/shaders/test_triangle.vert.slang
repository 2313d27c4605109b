// One triangle that runs anticlockwise on the screen.
#include "test_paint.slang"

float4 main(uint vertex : SV_VulkanVertexID) : SV_Position {
    return float4(float2(vertex >> 1, vertex & 1) * paint.reach - 1, paint.depth, 1);
}
