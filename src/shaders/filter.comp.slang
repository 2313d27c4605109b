// The convolution of ops/filter.h. A workgroup stages a few lines in shared memory. Each thread then slides
// along one channel of one line with a run of outputs in registers, so that one read feeds a whole run.
#include "compute.slang"
#include "ops/filter.h"

static const int LINES = PR_FILTER_GROUP_LINES, LENGTH = PR_FILTER_GROUP_LENGTH, RUN = 8;
static const int LANES = 4 * LINES, THREADS = LANES * LENGTH / RUN, STRIDE = THREADS / LINES;

// The reach is within these. The less shared memory a workgroup takes, the more of them run at once.
[[vk::constant_id(PR_CONSTANT_MOST_REACH)]] const int most_reach = PR_FILTER_REACH_LIMIT;
static const int least_reach = most_reach - PR_FILTER_REACH_UNIT;

// The lines and their channels are interleaved, so neighbouring threads hit different banks.
groupshared float staged[(LENGTH + 2 * most_reach) * LANES];

void stage(int along, int line, float4 pixel) {
    [ForceUnroll] for (int channel = 0; channel < 4; channel++)
        staged[along * LANES + 4 * line + channel] = pixel[channel];
}

float4 stagedAt(int along, int line) {
    int first = along * LANES + 4 * line;
    return float4(staged[first], staged[first + 1], staged[first + 2], staged[first + 3]);
}

// Adds some of the RUN taps from `tap` on to each sum. `window` is a ring of the next RUN samples.
void slide<let from : int, let to : int>(inout float sums[RUN], inout float window[RUN], int first, int tap) {
    [ForceUnroll] for (int t = from; t < to; t++) {
        float weight = asfloat(constants.rows[PR_ROW_HEAD_TABLE + (tap >> 2) + t / 4][t % 4]);
        window[(t + RUN - 1) % RUN] = staged[first + (tap + t + RUN - 1) * LANES];
        [ForceUnroll] for (int i = 0; i < RUN; i++)
            sums[i] += weight * window[(t + i) % RUN];
    }
}

// Filters the samples from `first` on, in place.
void filterRun(int first, int taps) {
    float sums[RUN], window[RUN];
    [ForceUnroll] for (int i = 0; i < RUN; i++) {
        sums[i] = 0;
        window[i] = staged[first + i * LANES];
    }
    // The driver unrolls it, and the weights are then operands of the multiplications.
    [unroll] for (int tap = 0; tap < 2 * most_reach; tap += RUN) {
        if (tap >= 2 * least_reach && tap + RUN > taps)
            break;
        slide<0, RUN>(sums, window, first, tap);
    }
    int last = taps & -RUN, left = taps - last; // an odd number
    slide<0, 1>(sums, window, first, last);
    if (left > 1)
        slide<1, 3>(sums, window, first, last);
    if (left > 3)
        slide<3, 5>(sums, window, first, last);
    if (left > 5)
        slide<5, 7>(sums, window, first, last);
    GroupMemoryBarrierWithGroupSync();
    [ForceUnroll] for (int i = 0; i < RUN; i++)
        staged[first + i * LANES] = sums[i];
}

// The variant is 1 for a vertical filter.
int2 stepOf(int along, int across) { return head_variant != 0 ? int2(across, along) : int2(along, across); }

[numthreads(THREADS, 1, 1)]
void main(uint2 group : SV_GroupID, uint thread : SV_GroupIndex) {
    PrFilterParams params = PARAMS_OF(PrFilterParams, PR_ROW_HEAD);
    int line = thread % LINES, place = thread / LINES;
    int2 corner = outputRect().xy + int2(group) * stepOf(LENGTH, LINES);

    // All reads are under way before the first is waited for.
    float4 pixels[(LENGTH + 2 * PR_FILTER_REACH_LIMIT) / STRIDE];
    [ForceUnroll] for (int i = 0; i < pixels.getCount(); i++) {
        int2 at = corner + stepOf(place + i * STRIDE - params.reach, line);
        pixels[i] = 0;
        if (i * STRIDE < LENGTH + 2 * most_reach)
            pixels[i] = readSlot<PR_SLOT_HEAD>(clampInto(cornersOf(params.edge_clamp), at));
    }
    [ForceUnroll] for (int i = 0; i < pixels.getCount(); i++)
        if (place + i * STRIDE < LENGTH + 2 * most_reach)
            stage(place + i * STRIDE, line, pixels[i]);
    GroupMemoryBarrierWithGroupSync();
    filterRun(thread / LANES * RUN * LANES + thread % LANES, 2 * params.reach + 1);
    GroupMemoryBarrierWithGroupSync();

    for (int along = place; along < LENGTH; along += STRIDE) {
        int2 at = corner + stepOf(along, line);
        if (all(at < outputRect().zw))
            finish(contains(headWindow(), at) ? stagedAt(along, line) : float4(0), at);
    }
}
