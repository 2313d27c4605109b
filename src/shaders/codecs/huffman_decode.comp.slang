// Decodes the Huffman streams of PIZ or DWA chunks, a workgroup for each. huffman_decode.h has the method.
#include "group.slang"
#include "huffman.h"

READS(0) StructuredBuffer<uint> chunks;
READS(1) StructuredBuffer<uint> packed;
READS(2) StructuredBuffer<uint> streams;
WRITES(0) RWStructuredBuffer<uint> values;
WRITES(1) RWStructuredBuffer<uint> verdicts;

#include "huffman_decode.h"

[numthreads(THREADS, 1, 1)]
void main(uint group : SV_GroupID, uint thread : SV_GroupIndex) {
    thread_in_group = thread;
    PrChunk chunk = chunkAt(chunks, group);
    if (chunk.packed_size == chunk.raw_size)
        return;
    uint verdict = decodeStream(group);
    if (thread == 0)
        verdicts[group] = verdict;
}
