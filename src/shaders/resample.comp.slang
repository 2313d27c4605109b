// The change of coordinates of ops/resample.h, a thread for each pixel.
#include "compute.slang"
#include "ops/resample.h"

static const int BATCH = 8; // columns of taps; no filter has more until it is widened
static const float COORDINATE_LIMIT = 1 << 22;

int filter() { return head_variant & PR_SAMPLING_BITS; }

// These give the other operand for a NaN.
vector<float, n> least<let n : int>(vector<float, n> a, vector<float, n> b) {
    return spirv_asm { result:$$vector<float, n> = OpExtInst glsl450 NMin $a $b };
}

float4 greatest(float4 a, float4 b) { return spirv_asm { result:$$float4 = OpExtInst glsl450 NMax $a $b }; }

// (u, v) and w.
float3 project(float3x3 matrix, float2 point) {
    float3 place = mul(matrix, float3(point, 1));
    return float3((head_variant & PR_RESAMPLE_ALIGNED) != 0 && place.z == 1 ? place.xy : place.xy / place.z, place.z);
}

float3 mapped(float3x3 matrix, int2 at) { return project(matrix, readSlot<PR_SLOT_HEAD + 1>(at).rg); }

float2 smallerChange(float3x3 matrix, int2 at, int2 offset, float2 here) {
    return least(abs(mapped(matrix, at + offset).xy - here), abs(here - mapped(matrix, at - offset).xy));
}

// `slope` is how many pixels of the input one pixel of the output covers, along u and along v.
float3 placeOf(float3x3 matrix, int2 at, out float2 slope) {
    float3 place;
    float2 by_x, by_y;
    if ((head_variant & PR_RESAMPLE_MAPPED) != 0) {
        place = mapped(matrix, at);
        by_x = smallerChange(matrix, at, int2(1, 0), place.xy);
        by_y = smallerChange(matrix, at, int2(0, 1), place.xy);
    } else {
        place = project(matrix, float2(at) + 0.5);
        if ((head_variant & PR_RESAMPLE_ALIGNED) != 0) {
            slope = abs(float2(matrix[0][0], matrix[1][1]) / place.z);
            return place;
        }
        by_x = (float2(matrix[0][0], matrix[1][0]) - place.xy * matrix[2][0]) / place.z;
        by_y = (float2(matrix[0][1], matrix[1][1]) - place.xy * matrix[2][1]) / place.z;
    }
    slope = sqrt(by_x * by_x + by_y * by_y);
    return place;
}

// The taps of one pixel.
struct Footprint {
    int4 edge_clamp;
    int2 first, last;
    float2 place, narrowing;

    float weightOf(int axis, int tap) { return tapWeight(head_variant, (tap + 0.5 - place[axis]) * narrowing[axis]); }
};

struct Sum {
    float4 value, low, high;
    float weight;
};

int4 inputRect() { return constants.rows[PR_ROW_INPUTS + PR_SLOT_HEAD]; }
bool clamps() { return (head_variant & PR_RESAMPLE_CLAMP) != 0; }

// Where a tap is in the input's image; negative if it is outside, or has no weight and so must not be read.
int texelOf(int4 edge_clamp, int axis, int tap, float weight) {
    int at = clamp(tap, edge_clamp[axis], edge_clamp[axis + 2] - 1);
    return weight != 0 && at < inputRect()[axis + 2] ? at - inputRect()[axis] : -1;
}

// Adds `count` columns, a constant. All that depends on the column alone is worked out once, and the reads of
// a row are under way together.
[ForceInline] void addColumns(inout Sum sum, Footprint footprint, int x, int count) {
    float weights[BATCH], total = 0;
    int texels[BATCH];
    [ForceUnroll] for (int i = 0; i < BATCH; i++) {
        weights[i] = i < count && x + i <= footprint.last.x ? footprint.weightOf(0, x + i) : 0;
        texels[i] = texelOf(footprint.edge_clamp, 0, x + i, weights[i]);
        total += weights[i];
    }
    for (int y = footprint.first.y; y <= footprint.last.y; y++) {
        float row_weight = footprint.weightOf(1, y);
        int row = texelOf(footprint.edge_clamp, 1, y, row_weight);
        float4 values[BATCH] = {}, merged = 0;
        [ForceUnroll] for (int i = 0; i < BATCH; i++)
            if (i < count && (texels[i] | row) >= 0)
                values[i] = inputs[PR_SLOT_HEAD].Load(int3(texels[i], row, 0));
        [ForceUnroll] for (int i = 0; i < BATCH; i++) {
            if (i < count)
                merged += weights[i] * values[i];
            if (i < count && clamps() && weights[i] * row_weight > 0) {
                sum.low = least(sum.low, values[i]);
                sum.high = greatest(sum.high, values[i]);
            }
        }
        sum.value += row_weight * merged;
        sum.weight += row_weight * total;
    }
}

float4 gather(int4 edge_clamp, float2 place, float2 width) {
    if (any(width > PR_WIDE_FILTER)) {
        [ForceUnroll] for (int axis = 0; axis < 2; axis++) {
            Placing wide = {place[axis], width[axis]};
            Placing placing = narrowedBeyond(filter(), wide, edge_clamp[axis], edge_clamp[axis + 2]);
            place[axis] = placing.place;
            width[axis] = placing.width;
        }
    }
    float2 reach = width * PR_SAMPLING_RADIUS(filter());
    Footprint footprint = {edge_clamp, int2(floor(place - 0.5 - reach)) + 1, int2(floor(place - 0.5 + reach)), place,
                           select(width == 1, 1, 1 / width)};
    if (any(clampInto(edge_clamp, footprint.last) < inputRect().xy) || any(clampInto(edge_clamp, footprint.first) >= inputRect().zw))
        return 0;

    float infinity = asfloat(0x7f800000);
    Sum sum = {float4(0), float4(infinity), float4(-infinity), 0};
    int unwidened = int(2 * PR_SAMPLING_RADIUS(filter()));
    // Asking for the width too keeps neighbouring threads on the same branch.
    if (width.x < 1.01 && footprint.last.x - footprint.first.x < unwidened)
        addColumns(sum, footprint, footprint.first.x, unwidened);
    else
        for (int x = footprint.first.x; x <= footprint.last.x; x += BATCH)
            addColumns(sum, footprint, x, BATCH);
    float4 mean = sum.weight == 1 ? sum.value : sum.value / sum.weight;
    return clamps() ? select(mean < sum.low, sum.low, select(mean > sum.high, sum.high, mean)) : mean;
}

float4 sampleAt(PrResampleParams params, float3x3 matrix, int2 at) {
    float2 slope;
    float3 place = placeOf(matrix, at, slope);
    if (!(place.z > 0) || !isFinite(place.x) || !isFinite(place.y))
        return 0;
    float2 within = clamp(place.xy, -COORDINATE_LIMIT, COORDINATE_LIMIT);
    if (filter() == PR_SAMPLING_NEAREST)
        return readSlot<PR_SLOT_HEAD>(clampInto(cornersOf(params.edge_clamp), int2(floor(within))));
    return gather(cornersOf(params.edge_clamp), within, max(least(slope, float2(params.widening_limit)), 1));
}

float3x3 matrixOf(int sample) {
    float3x3 matrix;
    if (sample == 0) {
        [ForceUnroll] for (int i = 0; i < 9; i++)
            matrix[i / 3][i % 3] = asfloat(constants.rows[PR_ROW_HEAD_TABLE + i / 4][i % 4]);
    } else {
        [ForceUnroll] for (int i = 0; i < 9; i++)
            matrix[i / 3][i % 3] = tables[tableOf(PR_ROW_HEAD).first + 9 * sample + i];
    }
    return matrix;
}

[numthreads(PR_GROUP_WIDTH, PR_GROUP_HEIGHT, 1)]
void main(uint2 thread : SV_DispatchThreadID) {
    int2 at = outputRect().xy + int2(thread);
    if (any(at >= outputRect().zw))
        return;
    PrResampleParams params = PARAMS_OF(PrResampleParams, PR_ROW_HEAD);
    int samples = (head_variant & PR_RESAMPLE_ALIGNED) != 0 ? 1 : params.sample_count;
    float4 sum = 0;
    if (contains(headWindow(), at))
        for (int sample = 0; sample < samples; sample++)
            sum += sampleAt(params, matrixOf(sample), at);
    finish(samples > 1 ? sum / samples : sum, at);
}
