// The camera and the sun. In the world, y is up; on the screen it runs down.
static const float3 EYE = float3(0, 4.6, 10.5);
static const float3 TARGET = float3(0, 0.55, 0);
static const float2 LENS = float2(0.48, -0.27); // half the view, at a distance of 1
static const float NEAR = 1;

static const float3 TO_SUN = normalize(float3(-0.75, 0.6, 0.35));
static const float SUN_REACH = 8; // half the side of the box that casts shadows

// Rows that point right, up and ahead.
float3x3 facing(float3 ahead) {
    float3 right = normalize(cross(ahead, float3(0, 1, 0)));
    return float3x3(right, cross(right, ahead), ahead);
}

float3x3 camera() {
    return facing(normalize(TARGET - EYE));
}

// A depth of 1 is infinitely far.
float4 toClip(float3 world) {
    float3 seen = mul(camera(), world - EYE);
    return float4(seen.xy / LENS, seen.z - NEAR, seen.z);
}

float3 toWorld(float2 uv, float depth) {
    return EYE + mul(float3((uv * 2 - 1) * LENS, 1), camera()) * NEAR / max(1 - depth, 1e-4);
}

float3 toSunClip(float3 world) {
    float3 seen = mul(facing(-TO_SUN), world) / SUN_REACH;
    return float3(seen.xy, seen.z / 4 + 0.5);
}
