// Deflates those ZIP chunks of an OpenEXR part that are grainy, a workgroup for each.
#include "group.slang"
#include "zlib.h"

READS(0) StructuredBuffer<uint> chunks;
READS(1) StructuredBuffer<uint> predicted;
WRITES(0) RWStructuredBuffer<uint> packed;
WRITES(1) RWStructuredBuffer<uint> verdicts;

#include "deflate_grain.h"

[numthreads(THREADS, 1, 1)]
void main(uint group : SV_GroupID, uint thread : SV_GroupIndex) {
    thread_in_group = thread;
    reportSize(verdicts, group, deflateGrain(chunkAt(chunks, group)));
}
