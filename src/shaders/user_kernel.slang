// What the kernel node compiles together with the user's `float4 kernel(float2 at)`. The PR_EXTERNAL_ macros
// are those of ops/external.h. The two files share one scope, so names that are not the user's to use start
// with "prism".

[__AttributeUsage(_AttributeTargets.Var)]
struct DefaultAttribute {
    string value;
}

struct PrismRects {
    int4 output;
    int4 inputs[3];
}

[[vk::push_constant]] ConstantBuffer<PrismRects> prism_rects;
[[vk::binding(PR_EXTERNAL_OUTPUT)]] [format("rgba32f")] WTexture2D<float4> prism_output;
[[vk::binding(PR_EXTERNAL_INPUTS)]] Sampler2D prism_first;
[[vk::binding(PR_EXTERNAL_INPUTS + 1)]] Sampler2D prism_second;
[[vk::binding(PR_EXTERNAL_INPUTS + 2)]] Sampler2D prism_third;

// The reach along x and y; then, for each input, its data window, its display size and its pixel aspect.
[[vk::binding(PR_EXTERNAL_TABLE)]] StructuredBuffer<float> prism_table;

// The host sets it to 0, and looks at it afterwards.
[[vk::binding(PR_EXTERNAL_CUT_SHORT)]] RWStructuredBuffer<Atomic<uint>> prism_cut_short;

static int2 prism_here;

float2 prismPair(int index) {
    return float2(prism_table[index], prism_table[index + 1]);
}

struct Input {
    int index;

    property float4 window { get { return float4(prismPair(2 + 7 * index), prismPair(4 + 7 * index)); } }
    property float2 size { get { return prismPair(6 + 7 * index); } }
    property float pixel_aspect { get { return prism_table[8 + 7 * index]; } }

    // What lies past the reach may or may not be at hand, depending on how the frame is tiled. So that the
    // result never depends on that, it is always zero.
    float4 pixel(float2 at) {
        float2 whole = floor(at);
        int4 rect = prism_rects.inputs[index];
        if (!all(abs(whole - prism_here) <= prismPair(0)) || any(whole < rect.xy) || any(whole >= rect.zw))
            return float4(0);
        int3 texel = int3(int2(whole) - rect.xy, 0);
        if (index == 0)
            return prism_first.Load(texel);
        if (index == 1)
            return prism_second.Load(texel);
        return prism_third.Load(texel);
    }

    // A pixel without weight is left out, so a sample at a pixel's centre is exactly that pixel.
    float4 sample(float2 at) {
        float2 corner = floor(at - 0.5), fraction = at - 0.5 - corner;
        float4 sum = float4(0);
        [ForceUnroll] for (int tap = 0; tap < 4; tap++) {
            int2 step = int2(tap & 1, tap >> 1);
            float2 weights = select(step == 1, fraction, 1 - fraction);
            if (all(weights > 0))
                sum += weights.x * weights.y * pixel(corner + step);
        }
        return sum;
    }
}

static const Input in1 = Input(0), in2 = Input(1), in3 = Input(2);

// Software Vulkan gives all of a pixel's loops 65,535 turns, and after that ends each loop at its first turn. So
// one more loop shows whether they were used up. Its length depends on a number that no compiler knows.
bool prismLoopsStillRun() {
    int turns = 4 + (prism_rects.output.z & 1), sum = 0;
    for (int turn = 0; turn < turns; turn++)
        sum += turn;
    return sum == turns * (turns - 1) / 2;
}

[shader("compute")]
[numthreads(PR_EXTERNAL_GROUP_WIDTH, PR_EXTERNAL_GROUP_HEIGHT, 1)]
void prismMain(uint3 id: SV_DispatchThreadID) {
    prism_here = int2(id.xy) + prism_rects.output.xy;
    if (any(prism_here >= prism_rects.output.zw))
        return;
    prism_output.Store(id.xy, kernel(float2(prism_here) + 0.5));
    if (!prismLoopsStillRun())
        prism_cut_short[0].max(1);
}
