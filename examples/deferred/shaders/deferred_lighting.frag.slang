// Lights the G-buffer with a sun that casts soft shadows, and a sky that corners hide.
#include "deferred_views.slang"

[vk::binding(0)] Sampler2D<float4> inputs[4];
static const int SHADOW_MAP = 0, NORMAL = 1, ALBEDO = 2, DEPTH = 3;

static const float3 SUN = float3(3.0, 2.45, 1.8);
static const int TAPS = 12;

float3 sky(float3 direction) {
    return lerp(float3(0.22, 0.19, 0.17), float3(0.26, 0.36, 0.58), smoothstep(-0.3, 0.5, direction.y));
}

// Points that fill the unit disc evenly.
float2 spiral(int tap, float phase) {
    float angle = tap * 2.39996 + phase * 6.2832;
    return float2(cos(angle), sin(angle)) * sqrt((tap + phase) / TAPS);
}

float sunlight(float3 position, float3 normal, float phase) {
    float3 seen = toSunClip(position + normal * 0.06);
    float lit = 0;
    for (int tap = 0; tap < TAPS; tap++)
        lit += step(seen.z, inputs[SHADOW_MAP].SampleLevel(seen.xy / 2 + 0.5 + spiral(tap, phase) * 0.003, 0).r);
    return any(abs(seen.xy) > 0.99) ? 1 : lit / TAPS;
}

// Nearby pixels that rise above the surface hide some of the sky.
float skylight(float2 uv, float3 position, float3 normal, float phase) {
    float2 reach = 0.45 / LENS / distance(position, EYE);
    float hidden = 0;
    for (int tap = 0; tap < TAPS; tap++) {
        float2 near = uv + spiral(tap, phase) * reach * (tap + 1) / TAPS;
        float3 offset = toWorld(near, inputs[DEPTH].SampleLevel(near, 0).r) - position;
        float far = length(offset) + 0.02;
        hidden += saturate(dot(offset, normal) / far - 0.15) * saturate(1.5 - far);
    }
    return saturate(1 - 1.8 * hidden / TAPS);
}

float4 main(float2 uv : UV, float4 pixel : SV_Position) : SV_Target {
    float3 position = toWorld(uv, inputs[DEPTH].SampleLevel(uv, 0).r);
    float3 normal = inputs[NORMAL].SampleLevel(uv, 0).xyz, view = normalize(EYE - position);
    float4 material = inputs[ALBEDO].SampleLevel(uv, 0);
    // The four pixels that `post` averages take different taps.
    float phase = frac(dot(floor(pixel.xy), float2(0.5, 0.25)) + 0.125);

    float3 sun = SUN * saturate(dot(normal, TO_SUN)) * sunlight(position, normal, phase);
    float open = skylight(uv, position, normal, phase);
    float sharpness = exp2(2 + 7 * material.a);
    float highlight = pow(saturate(dot(normal, normalize(view + TO_SUN))), sharpness) * sharpness * 0.012;
    float fresnel = material.a * (0.04 + 0.96 * pow(saturate(1 - dot(normal, view)), 5));
    float3 color = material.rgb * (sun * 0.5 + sky(normal) * open) + sun * highlight +
                   sky(reflect(-view, normal)) * fresnel * open * 2;
    return float4(lerp(color, float3(0.1, 0.13, 0.2), smoothstep(4, 17, length(position.xz))), 1);
}
