// Inflates the ZIP chunks of an OpenEXR part, a workgroup for each. inflate.h has the method.
#include "group.slang"
#include "zlib.h"

READS(0) StructuredBuffer<uint> chunks;
READS(1) StructuredBuffer<uint> packed;
WRITES(0) RWStructuredBuffer<uint> raw;
WRITES(1) RWStructuredBuffer<uint> verdicts;
WRITES(2) globallycoherent RWStructuredBuffer<uint> scratch;
[[vk::push_constant]] PrInflateParams params;

#include "inflate.h"

[numthreads(THREADS, 1, 1)]
void main(uint group : SV_GroupID, uint thread : SV_GroupIndex) {
    thread_in_group = thread;
    plain = params.plain != 0;
    PrChunk given = chunkAt(chunks, group);
    if (given.packed_size == given.raw_size)
        return;
    uint verdict = inflateChunk(given, params.ring, group);
    if (thread == 0)
        verdicts[group] = verdict;
}
