// The premultiplied, display-encoded colour of a picture at a pixel, over its backdrop.
#include "draw.h"

[[vk::binding(DRAW_BINDING_TEXTURES)]] Sampler2D<float4> textures[2];
[[vk::push_constant]] ConstantBuffer<DrawConstants> draw;

float4 texel<let linear : int>(float2 place) {
    if (any(place < 0) || any(place >= draw.sizes.zw))
        return 0;
    return textures[linear].Load(int3(int2(place), 0));
}

bool4 isNonFinite(float4 value) { return (asuint(value) & 0x7f800000) == 0x7f800000; }

// A shrunk picture takes the mean of up to 4 by 4 texels; an enlarged one shows its pixels as squares.
float4 picture(float2 at) {
    int2 taps = clamp(int2(ceil(draw.place.zw - 0.01)), 1, 4);
    int channel = draw.flags & DRAW_CHANNEL_BITS;
    float4 sum = 0;
    for (int tap = 0; tap < taps.x * taps.y; tap++) {
        float2 within = (at - 0.5 + (float2(tap % taps.x, tap / taps.x) + 0.5) / taps - draw.place.xy) * draw.place.zw;
        if ((draw.flags & DRAW_MARK_NON_FINITE) != 0 && any(isNonFinite(texel<1>(within))))
            return float4(1, 0, 1, 1);
        float4 value = texel<0>(within);
        sum += select((asuint(value) & 0x7fffffff) > 0x7f800000, 0, saturate(value));
    }
    float4 mean = sum / (taps.x * taps.y);
    if (channel != 0)
        mean = float4(float3(channel == 1 ? mean.r : channel == 2 ? mean.g : channel == 3 ? mean.b : mean.a), 1);
    return draw.power == 1 ? mean : float4(pow(max(mean.rgb, 1e-20), draw.power), mean.a);
}

float4 backdrop(float2 at) {
    if (any(at < draw.backdrop.xy) || any(at >= draw.backdrop.zw))
        return 0;
    if (draw.square == 0)
        return float4(0, 0, 0, 1);
    return float4(float3((int(at.x / draw.square) + int(at.y / draw.square)) % 2 == 0 ? 0.2 : 0.28), 1);
}

float4 main(float4 position : SV_Position, float2 uv : UV, float4 color : COLOR) : SV_Target {
    float4 front = picture(position.xy);
    return front + backdrop(position.xy) * (1 - front.a);
}
