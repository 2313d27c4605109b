// The gathers of ops/gather.h, a thread for each pixel. At run time the body of `gathered` is replaced with a call of
// one of them, as that of `steps` is in library.slang.
#include "compute.slang"
#include "ops/gather.h"

#define PR_GATHER_CODE
#define PR_UNROLL [ForceUnroll]

struct Gather {
    Real x, y;
    Table table;
    int variant;
    int2 at;
};

// A gather's PrGatherInputs take the place of the start of its table, two rows for each.
int4 edgeClampOf(int input) { return constants.rows[PR_ROW_HEAD_TABLE + 2 * input]; }
int2 reachOf(int input) { return constants.rows[PR_ROW_HEAD_TABLE + 2 * input + 1].xy; }
int shiftOf(int input) { return constants.rows[PR_ROW_HEAD_TABLE + 2 * input + 1].z; }

Rgba readPixel(int input, int2 at) {
    at = clampInto(edgeClampOf(input), at);
    if (input == 0)
        return rgbaOf(readSlot<PR_SLOT_HEAD>(at));
    return rgbaOf(input == 1 ? readSlot<PR_SLOT_HEAD + 1>(at) : readSlot<PR_SLOT_HEAD + 2>(at));
}

// The first of the input's pixels under `at`.
int2 firstUnder(int input, int2 at) { return (at << max(shiftOf(input), 0)) >> max(-shiftOf(input), 0); }

Rgba readNear(Gather g, int input, int dx, int dy) { return readPixel(input, g.at + int2(dx, dy)); }
Rgba readScaled(Gather g, int input, int dx, int dy) { return readPixel(input, firstUnder(input, g.at) + int2(dx, dy)); }

Rgba readAt(Gather g, int input, Real x, Real y) {
    int2 first = firstUnder(input, g.at), last = first + ((1 << max(shiftOf(input), 0)) - 1);
    float2 low = float2(first - reachOf(input)), high = float2(last + reachOf(input));
    return readPixel(input, int2(int(min(max(floor(x), low.x), high.x)), int(min(max(floor(y), low.y), high.y))));
}

Rgba readShared(Gather g, int input, int x, int y) { return readPixel(input, int2(x, y)); }
Real lesser(Real a, Real b) { return spirv_asm { result:$$float = OpExtInst glsl450 FMin $a $b }; }
Real greater(Real a, Real b) { return spirv_asm { result:$$float = OpExtInst glsl450 FMax $a $b }; }

#include "gather_functions.h"

#define PR_GATHER(NAME, function, Params)                                                                    \
    [noinline] float4 gather_##function(int2 at) {                                                           \
        Gather g = {at.x + 0.5f, at.y + 0.5f, tableOf(PR_ROW_HEAD), head_variant, at};                       \
        return vectorOf(function(g, PARAMS_OF(Params, PR_ROW_HEAD)));                                        \
    }
PR_GATHERS
#undef PR_GATHER

// As compiled, it only keeps the gathers alive.
[noinline] float4 gathered(int2 at) {
    float4 sum = 0;
#define PR_GATHER(NAME, function, Params) sum += gather_##function(at);
    PR_GATHERS
    return sum;
}

[numthreads(PR_GROUP_WIDTH, PR_GROUP_HEIGHT, 1)]
void main(uint2 thread : SV_DispatchThreadID) {
    int2 at = outputRect().xy + int2(thread);
    if (all(at < outputRect().zw))
        finish(contains(headWindow(), at) ? gathered(at) : float4(0), at);
}
