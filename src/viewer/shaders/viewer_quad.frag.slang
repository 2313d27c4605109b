// The premultiplied, display-encoded colour of a quad at a pixel.
#include "quad.h"

[[vk::binding(QUAD_BINDING_GLYPHS)]] StructuredBuffer<uint> glyphs;
[[vk::binding(QUAD_BINDING_TEXTURES)]] Sampler2D<float4> textures[QUAD_TEXTURES];

float boxCover(float2 at, float4 box, float radius) {
    float2 beyond = abs(at - (box.xy + box.zw) / 2) - (box.zw - box.xy) / 2 + radius;
    return saturate(0.5 + radius - length(max(beyond, 0)) - min(max(beyond.x, beyond.y), 0));
}

float lineCover(float2 at, float4 ends, float radius) {
    float2 run = ends.zw - ends.xy, from = at - ends.xy;
    return saturate(0.5 + radius - length(from - run * saturate(dot(from, run) / max(dot(run, run), 1e-6))));
}

float glyphCover(float2 at, float4 box, int first) {
    uint index = first + uint(at.y - box.y) * uint(box.z - box.x) + uint(at.x - box.x);
    return ((glyphs[index / 4] >> (index % 4 * 8)) & 255) / 255.0;
}

float4 texel<let linear : int>(int side, float2 place, float2 size) {
    if (any(place < 0) || any(place >= size))
        return 0;
    if (side == 0)
        return textures[linear].Load(int3(int2(place), 0));
    return textures[2 + linear].Load(int3(int2(place), 0));
}

bool4 isNonFinite(float4 value) { return (asuint(value) & 0x7f800000) == 0x7f800000; }

// A shrunk picture takes the mean of up to 4 by 4 texels; an enlarged one shows its pixels as squares.
float4 picture(float2 at, float4 place, float2 size, float power, int side, int flags) {
    int2 taps = clamp(int2(ceil(place.zw - 0.01)), 1, 4);
    int channel = flags & QUAD_CHANNEL_BITS;
    float4 sum = 0;
    for (int tap = 0; tap < taps.x * taps.y; tap++) {
        float2 within = (at - 0.5 + (float2(tap % taps.x, tap / taps.x) + 0.5) / taps - place.xy) * place.zw;
        if ((flags & QUAD_MARK_NON_FINITE) != 0 && any(isNonFinite(texel<1>(side, within, size))))
            return float4(1, 0, 1, 1);
        float4 value = texel<0>(side, within, size);
        sum += select((asuint(value) & 0x7fffffff) > 0x7f800000, 0, saturate(value));
    }
    float4 mean = sum / (taps.x * taps.y);
    if (channel != 0)
        mean = float4(float3(channel == 1 ? mean.r : channel == 2 ? mean.g : channel == 3 ? mean.b : mean.a), 1);
    return power == 1 ? mean : float4(pow(max(mean.rgb, 1e-20), power), mean.a);
}

float4 main(float4 position : SV_Position, nointerpolation float4 shape : SHAPE, nointerpolation float4 color : COLOR,
            nointerpolation float radius : RADIUS, nointerpolation int3 facts : FACTS) : SV_Target {
    float2 at = position.xy;
    if (facts.x == QUAD_PICTURE)
        return picture(at, shape, color.xy, color.z, facts.y, facts.z);
    if (facts.x == QUAD_CHECKER)
        return float4(float3((int(at.x / radius) + int(at.y / radius)) % 2 == 0 ? 0.2 : 0.28), 1);
    if (facts.x == QUAD_GLYPH)
        return color * glyphCover(at, shape, facts.y);
    return color * (facts.x == QUAD_LINE ? lineCover(at, shape, radius) : boxCover(at, shape, radius));
}
