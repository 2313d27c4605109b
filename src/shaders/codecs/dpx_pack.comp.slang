// Turns RGBA pixels of 16 bits into the rows of a big-endian DPX file, a thread for each word.
#include "task.slang"
#include "dpx.h"

READS(0) StructuredBuffer<uint> pixels;
WRITES(0) RWStructuredBuffer<uint> rows;
[[vk::push_constant]] PrDpxParams params;

// Zeros fill the last word of a row.
uint codeAt(uint y, uint nth) {
    uint x = nth / params.channels, channel = nth - x * params.channels;
    if (x >= params.width)
        return 0;
    uint sample = pixels[2 * (y * params.width + x) + channel / 2] >> 16 * (channel % 2) & 0xffff;
    return (sample * ((1u << params.bits) - 1) + 32767) / 65535;
}

[numthreads(PR_TASK_GROUP_WIDTH, PR_TASK_GROUP_HEIGHT, 1)]
void main(uint2 thread : SV_DispatchThreadID) {
    if (thread.x >= params.row_words || thread.y >= params.height)
        return;
    uint per_word = params.bits == 10 ? 3 : 2, word = 0;
    [ForceUnroll] for (uint i = 0; i < 3; i++)
        if (i < per_word)
            word |= codeAt(thread.y, thread.x * per_word + i)
                    << shiftOf(i, params.bits, params.channels, true) + params.spare;
    rows[thread.y * params.row_words + thread.x] = reverseBytes(word);
}
