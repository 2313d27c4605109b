// The change of coordinates of ops/resample.h, a thread for each pixel.
#include "compute.slang"
#include "ops/resample.h"

static const int WIDEST = 6; // taps of a kernel that is not widened
static const float COORDINATE_LIMIT = 1 << 22;

int kernel() { return head_variant & PR_KERNEL_BITS; }

// (u, v) and w.
float3 project(float3x3 matrix, float2 point) {
    float3 place = mul(matrix, float3(point, 1));
    return float3((head_variant & PR_RESAMPLE_ALIGNED) != 0 && place.z == 1 ? place.xy : place.xy / place.z, place.z);
}

float3 mapped(float3x3 matrix, int2 at) { return project(matrix, readSlot<PR_SLOT_HEAD + 1>(at).rg); }

float2 smallerStep(float3x3 matrix, int2 at, int2 step, float2 here) {
    return min(abs(mapped(matrix, at + step).xy - here), abs(here - mapped(matrix, at - step).xy));
}

// `slope` is how many pixels of the input one of the output spans, along u and along v.
float3 placeOf(float3x3 matrix, int2 at, out float2 slope) {
    float3 place;
    float2 by_x, by_y;
    if ((head_variant & PR_RESAMPLE_MAPPED) != 0) {
        place = mapped(matrix, at);
        by_x = smallerStep(matrix, at, int2(1, 0), place.xy);
        by_y = smallerStep(matrix, at, int2(0, 1), place.xy);
    } else {
        place = project(matrix, float2(at) + 0.5);
        by_x = (float2(matrix[0][0], matrix[1][0]) - place.xy * matrix[2][0]) / place.z;
        by_y = (float2(matrix[0][1], matrix[1][1]) - place.xy * matrix[2][1]) / place.z;
    }
    slope = sqrt(by_x * by_x + by_y * by_y);
    return place;
}

float4 gather(int4 hold, float2 place, float2 width) {
    int columns = int(2 * PR_KERNEL_RADIUS(kernel()));
    float2 reach = width * PR_KERNEL_RADIUS(kernel()), narrowing = select(width == 1, 1, 1 / width);
    int2 first = int2(floor(place - 0.5 - reach)) + 1, last = int2(floor(place - 0.5 + reach));
    int4 rect = constants.rows[PR_ROW_INPUTS + PR_SLOT_HEAD];
    if (any(clampInto(hold, last) < rect.xy) || any(clampInto(hold, first) >= rect.zw))
        return 0;

    float4 sum = 0, low = asfloat(0x7f800000), high = -low;
    float total = 0;
    for (int x = first.x; x <= last.x; x += columns) {
        float weights[WIDEST], row_total = 0;
        [ForceUnroll] for (int i = 0; i < WIDEST; i++) {
            weights[i] = i < columns ? kernelWeight(kernel(), (x + i + 0.5 - place.x) * narrowing.x) : 0;
            row_total += weights[i];
        }
        for (int y = first.y; y <= last.y; y++) {
            float row_weight = kernelWeight(kernel(), (y + 0.5 - place.y) * narrowing.y);
            total += row_weight * row_total;
            [ForceUnroll] for (int i = 0; i < WIDEST; i++) {
                float weight = weights[i] * row_weight;
                if (i < columns) {
                    float4 value = readSlot<PR_SLOT_HEAD>(clampInto(hold, int2(x + i, y)));
                    sum = weight != 0 ? sum + weight * value : sum;
                    low = weight > 0 ? min(low, value) : low;
                    high = weight > 0 ? max(high, value) : high;
                }
            }
        }
    }
    sum = total == 1 ? sum : sum / total;
    return (head_variant & PR_RESAMPLE_CLAMP) != 0 ? select(sum < low, low, select(sum > high, high, sum)) : sum;
}

float4 sampleAt(PrResampleParams params, float3x3 matrix, int2 at) {
    float2 slope;
    float3 place = placeOf(matrix, at, slope);
    if (!(place.z > 0) || !isFinite(place.x) || !isFinite(place.y))
        return 0;
    float2 within = clamp(place.xy, -COORDINATE_LIMIT, COORDINATE_LIMIT);
    if (kernel() == PR_KERNEL_NEAREST)
        return readSlot<PR_SLOT_HEAD>(clampInto(cornersOf(params.hold), int2(floor(within))));
    return gather(cornersOf(params.hold), within, max(min(slope, params.widening_limit), 1));
}

float3x3 matrixOf(int sample) {
    float3x3 matrix;
    if ((head_variant & PR_RESAMPLE_ALIGNED) != 0) {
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
