// Deflates those ZIP chunks of an OpenEXR part that are grainy, a workgroup for each.
#include "group.slang"
#include "zlib.h"

READS(0) StructuredBuffer<uint> chunks;
READS(1) StructuredBuffer<uint> predicted;
WRITES(0) RWStructuredBuffer<uint> packed;
WRITES(1) RWStructuredBuffer<uint> verdicts;
WRITES(2) RWStructuredBuffer<uint> totals; // of the whole part: the weight of its probes, and of the repeated ones
[[vk::push_constant]] PrGrainParams params;

#include "deflate_grain.h"

[numthreads(THREADS, 1, 1)]
void main(uint group : SV_GroupID, uint thread : SV_GroupIndex) {
    thread_in_group = thread;
    bool lenient = params.lenient != 0;
    if (lenient && agreed(verdicts[group] | uint(totals[1] > totals[0] / WEIGHT_PER_REPEAT)) != 0)
        return;
    reportSize(verdicts, group, deflateGrain(chunkAt(chunks, group), lenient));
    if (!lenient && thread == 0) {
        const uint unit = 4; // so that the sums of the largest part fit
        InterlockedAdd(totals[0], chunk_weight / unit);
        InterlockedAdd(totals[1], chunk_repeated_weight / unit);
    }
}
