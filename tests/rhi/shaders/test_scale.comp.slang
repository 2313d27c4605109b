// result = (first + second) * gain * factor + bias. The sum buffer gets red + 100.
[vk::binding(0)] Sampler2D<float4> sources[2];
[vk::binding(1)] [format("rgba32f")] WTexture2D<float4> result;
[vk::binding(2)] ConstantBuffer<float4> bias;
[vk::binding(3)] RWStructuredBuffer<float> sums;
[vk::push_constant] ConstantBuffer<float> gain;
[vk::constant_id(0)] const float factor = 1;

[numthreads(2, 2, 1)]
void main(uint3 at : SV_DispatchThreadID) {
    float4 sum = sources[0].Load(int3(at)) + sources[1].SampleLevel(float2(0.5), 0);
    result.Store(at.xy, sum * gain * factor + bias);
    sums[at.y * 2 + at.x] = sum.r + 100;
}
