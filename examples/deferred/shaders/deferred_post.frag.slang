// Brings light into the display's range, averages it down to half the size, and darkens the corners.
[vk::binding(0)] Sampler2D<float4> inputs[4];

float3 toneMap(float3 light) {
    return 1 - exp(-1.6 * pow(light, 1.25));
}

float4 main(float2 uv : UV, float4 pixel : SV_Position) : SV_Target {
    float3 sum = 0;
    for (int i = 0; i < 4; i++)
        sum += toneMap(inputs[0].Load(int3(int2(pixel.xy) * 2 + int2(i & 1, i >> 1), 0)).rgb);
    return float4(sum / 4 * (1 - 0.8 * dot(uv - 0.5, uv - 0.5)), 1);
}
