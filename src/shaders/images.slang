// Reading a pass's inputs, and rounding its result.
#pragma once

#include "prelude.slang"

[[vk::binding(PR_BINDING_INPUTS)]] Sampler2D<float4> inputs[PR_SLOT_COUNT];

int4 cornersOf(PrRect rect) { return int4(rect.x0, rect.y0, rect.x1, rect.y1); }

bool contains(int4 rect, int2 at) { return all(uint2(at - rect.xy) < uint2(rect.zw - rect.xy)); }

int2 clampInto(int4 rect, int2 at) { return clamp(at, rect.xy, rect.zw - 1); }

// Zero outside the rectangle, which no sampler's address mode would give: the image may be larger.
float4 fetch<let slot : int>(int4 rect, int2 at) {
    bool inside = contains(rect, at);
    return select(inside, inputs[slot].Load(int3(select(inside, at - rect.xy, 0), 0)), 0);
}

Rgba rgbaOf(float4 value) { return rgba(value.r, value.g, value.b, value.a); }
float4 vectorOf(Rgba color) { return float4(color.r, color.g, color.b, color.a); }

Pixel pixelOf(float4 first, float4 second, float4 third, int2 at, Table table, int variant) {
    Pixel pixel = {rgbaOf(first), rgbaOf(second), rgbaOf(third), at.x + 0.5f, at.y + 0.5f, table, variant};
    return pixel;
}

static const float LARGEST_HALF = 65504;

float4 nearestHalf(float4 value) { return asfloat((asuint(value) + 0x1000) & ~0x1fffu); }

// Devices may truncate when they store, and overflow to Inf, so they are given values that they can hold.
float4 rounded(float4 value, int store) {
    if (store == PR_STORE_FLOAT)
        return value;
    uint4 magnitude = asuint(value) & 0x7fffffff;
    if (store == PR_STORE_HALF) {
        if (all(magnitude <= asuint(LARGEST_HALF)))
            return nearestHalf(value);
        return select(magnitude < 0x7f800000, nearestHalf(clamp(value, -LARGEST_HALF, LARGEST_HALF)), value);
    }
    float codes = store == PR_STORE_UINT8 ? 255 : 65535;
    return select(magnitude > 0x7f800000, 0, round(clamp(value, 0, 1) * codes) / codes);
}
