// Deflates the ZIP chunks of an OpenEXR part, a workgroup for each. deflate.h has the method.
#include "group.slang"
#include "zlib.h"

READS(0) StructuredBuffer<uint> chunks;
READS(1) StructuredBuffer<uint> predicted;
WRITES(0) RWStructuredBuffer<uint> packed;
WRITES(1) RWStructuredBuffer<uint> verdicts;
WRITES(2) globallycoherent RWStructuredBuffer<uint> scratch;
[[vk::push_constant]] PrDeflateParams params;

#include "deflate.h"

[numthreads(THREADS, 1, 1)]
void main(uint group : SV_GroupID, uint thread : SV_GroupIndex) {
    thread_in_group = thread;
    if (agreed(verdicts[group]) != 0) // deflate_grain.comp took it
        return;
    uint size = deflateChunk(chunkAt(chunks, group), group * params.tokens, params.channel, params.line);
    reportSize(verdicts, group, size);
}
