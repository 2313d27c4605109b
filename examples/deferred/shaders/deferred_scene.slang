// The scene: a floor, a ball, and a ring of pillars that each carry a bead. All are rounded boxes.
static const uint PILLARS = 24;
static const uint STEPS = 8; // quads from a face's middle to its edge

struct Shape {
    float3 center;
    float3 core; // half the size of the box within; 0 for a sphere
    float radius;
    float turn;
    float4 material; // albedo and gloss
};

struct Surface {
    float3 normal : NORMAL;
    float4 material : MATERIAL;
};

Shape shapeAt(uint index) {
    if (index == 0)
        return { float3(0, -1, 0), float3(30, 0.5, 30), 0.5, 0, float4(0.5, 0.5, 0.52, 0.1) };
    if (index == 1)
        return { float3(0, 1.3, 0), float3(0), 1.3, 0, float4(0.8, 0.78, 0.74, 0.9) };
    float share = float(index / 2 - 1) / PILLARS, turn = share * 6.2832;
    float height = 1.15 - 0.85 * cos(turn - 0.25);
    float3 foot = 3.5 * float3(sin(turn), 0, cos(turn));
    float3 hue = 0.5 + 0.48 * cos(turn + float3(0, -2.094, 2.094));
    if (index % 2 == 0)
        return { foot + float3(0, height / 2, 0), float3(0.22, height / 2 - 0.06, 0.22), 0.06, turn,
                 float4(hue * hue * 0.85, 0.5) };
    return { foot + float3(0, height + 0.2, 0), float3(0), 0.2, 0, float4(0.85, 0.85, 0.85, 1) };
}

// A cube's grid, blown up into a sphere and pulled apart at the middle row and column of each face.
float3 sceneVertex(uint vertex, uint instance, out Surface surface) {
    const uint side = 2 * STEPS + 1;
    const uint2 corners[6] = { uint2(0, 0), uint2(1, 0), uint2(0, 1), uint2(0, 1), uint2(1, 0), uint2(1, 1) };
    uint quad = vertex / 6, face = quad / (side * side);
    float2 grid = float2(uint2(quad % side, quad / side % side) + corners[vertex % 6]) - STEPS - 0.5;
    float outward = face < 3 ? 1 : -1;
    float3 octant = float3(sign(grid), outward);
    float3 normal = normalize(float3((grid - octant.xy / 2) / STEPS, outward));
    for (uint i = 0; i < face % 3; i++) {
        octant = octant.zxy;
        normal = normal.zxy;
    }
    Shape shape = shapeAt(instance);
    float c = cos(shape.turn), s = sin(shape.turn);
    float3x3 rotation = float3x3(c, 0, s, 0, 1, 0, -s, 0, c);
    surface = { mul(rotation, normal), shape.material };
    return shape.center + mul(rotation, octant * shape.core + normal * shape.radius);
}
