// Mixes three inputs, one of them from a little to the side.
[Default("1")] uniform float amount;
uniform float2 shift;

float4 kernel(float2 at) {
    return amount * in1.sample(at + shift) + 0.5 * in2.pixel(at) + 0.25 * in3.pixel(at).bgra + at.x / 64;
}
