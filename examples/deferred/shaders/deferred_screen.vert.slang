// One triangle that covers the screen.
float4 main(uint vertex : SV_VulkanVertexID, out float2 uv : UV) : SV_Position {
    uv = float2(vertex >> 1, vertex & 1) * 2;
    return float4(uv * 2 - 1, 0, 1);
}
