// Applies ZIP's predictor to the lines of OpenEXR chunks: their even bytes go before the odd ones, and each
// becomes its difference from the one before. There is a thread for each word, and zeros fill the last.
#include "task.slang"
#include "chunks.h"

READS(0) StructuredBuffer<uint> chunks;
READS(1) StructuredBuffer<uint> raw;
WRITES(0) RWStructuredBuffer<uint> predicted;

uint reorderedByte(PrChunk chunk, uint at) {
    uint evens = chunk.raw_size / 2;
    return byteAt(raw, chunk.raw_at + (at < evens ? 2 * at : 2 * (at - evens) + 1));
}

[numthreads(PR_TASK_THREADS, 1, 1)]
void main(uint2 thread : SV_DispatchThreadID) {
    PrChunk chunk = chunkAt(chunks, thread.y);
    uint first = 4 * thread.x, word = 0;
    if (first >= chunk.raw_size)
        return;
    uint previous = first == 0 ? 128 : reorderedByte(chunk, first - 1);
    [ForceUnroll] for (uint i = 0; i < 4; i++) {
        if (first + i < chunk.raw_size) {
            uint value = reorderedByte(chunk, first + i);
            word |= (value - previous + 128 & 0xff) << 8 * i;
            previous = value;
        }
    }
    predicted[(chunk.raw_at + first) / 4] = word;
}
