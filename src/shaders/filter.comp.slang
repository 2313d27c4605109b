// The convolution of ops/filter.h. A workgroup stages a few lines in shared memory. Each thread then slides
// along one of them with a run of outputs in registers, so that one read feeds a whole run.
#include "compute.slang"
#include "ops/filter.h"

static const int LINES = PR_FILTER_GROUP_LINES, LENGTH = PR_FILTER_GROUP_LENGTH;
static const int RUN = 8, RUNS = LENGTH / RUN;

// The lines are interleaved, so neighbouring threads hit different banks.
groupshared float4 staged[LENGTH + 2 * PR_FILTER_REACH_LIMIT][LINES];

// Adds RUN taps, or as many as are left, to each sum. `window` is a ring of the next RUN pixels.
void slide<let whole : bool>(inout float4 sums[RUN], inout float4 window[RUN], int start, int line, int tap, int left) {
    [ForceUnroll] for (int t = 0; t < RUN; t++) {
        if (whole || t < left) {
            float weight = asfloat(constants.rows[PR_ROW_HEAD_TABLE + (tap >> 2) + t / 4][t % 4]);
            window[(t + RUN - 1) % RUN] = staged[start + tap + t + RUN - 1][line];
            [ForceUnroll] for (int i = 0; i < RUN; i++)
                sums[i] += weight * window[(t + i) % RUN];
        }
    }
}

// The variant is 1 for a vertical filter.
int2 stepOf(int along, int across) { return head_variant != 0 ? int2(across, along) : int2(along, across); }

[numthreads(LINES, RUNS, 1)]
void main(uint2 group : SV_GroupID, uint2 thread : SV_GroupThreadID) {
    PrFilterParams params = PARAMS_OF(PrFilterParams, PR_ROW_HEAD);
    int line = thread.x, start = thread.y * RUN, taps = 2 * params.reach + 1;
    int2 corner = outputRect().xy + int2(group) * stepOf(LENGTH, LINES);

    // Several reads are under way before the first is waited for.
    for (int first = thread.y; first < LENGTH + taps - 1; first += 4 * RUNS) {
        float4 values[4];
        [ForceUnroll] for (int i = 0; i < 4; i++) {
            int2 at = corner + stepOf(first + i * RUNS - params.reach, line);
            values[i] = readSlot<PR_SLOT_HEAD>(clampInto(cornersOf(params.hold), at));
        }
        [ForceUnroll] for (int i = 0; i < 4; i++)
            staged[first + i * RUNS][line] = values[i];
    }
    GroupMemoryBarrierWithGroupSync();

    float4 sums[RUN], window[RUN];
    [ForceUnroll] for (int i = 0; i < RUN; i++) {
        sums[i] = 0;
        window[i] = staged[start + i][line];
    }
    int tap = 0;
    for (; tap + RUN <= taps; tap += RUN)
        slide<true>(sums, window, start, line, tap, RUN);
    slide<false>(sums, window, start, line, tap, taps - tap);

    // The sums change hands, so that neighbouring threads finish neighbouring pixels.
    GroupMemoryBarrierWithGroupSync();
    [ForceUnroll] for (int i = 0; i < RUN; i++)
        staged[start + i][line] = sums[i];
    GroupMemoryBarrierWithGroupSync();
    for (int along = thread.y; along < LENGTH; along += RUNS) {
        int2 at = corner + stepOf(along, line);
        if (all(at < outputRect().zw))
            finish(contains(headWindow(), at) ? staged[along][line] : float4(0), at);
    }
}
