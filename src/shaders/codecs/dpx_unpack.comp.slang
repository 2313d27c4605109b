// Turns the rows of a DPX file into RGBA pixels of 16 bits, a thread for each pixel.
#include "task.slang"
#include "dpx.h"

READS(0) StructuredBuffer<uint> rows;
WRITES(0) RWStructuredBuffer<uint2> pixels;
[[vk::push_constant]] PrDpxParams params;

uint rowWord(uint y, uint index) {
    uint word = rows[y * params.row_words + index];
    return params.big_endian != 0 ? reverseBytes(word) : word;
}

uint sampleAt(uint y, uint nth) {
    uint code, bit = nth * params.bits, largest = (1u << params.bits) - 1;
    if (params.packed != 0)
        code = funnel(rowWord(y, bit / 32), rowWord(y, bit / 32 + 1), bit % 32);
    else
        code = rowWord(y, params.bits == 10 ? nth / 3 : nth / 2) >>
               shiftOf(nth, params.bits, params.channels, params.big_endian != 0) + params.spare;
    return ((code & largest) * 65535 + largest / 2) / largest;
}

[numthreads(PR_TASK_GROUP_WIDTH, PR_TASK_GROUP_HEIGHT, 1)]
void main(uint2 thread : SV_DispatchThreadID) {
    if (thread.x >= params.width || thread.y >= params.height)
        return;
    uint first = (params.x + thread.x) * params.channels;
    uint4 pixel = 0xffff;
    [ForceUnroll] for (uint i = 0; i < 4; i++)
        if (i < max(params.channels, 3))
            pixel[i] = sampleAt(thread.y, first + min(i, params.channels - 1));
    pixels[thread.y * params.width + thread.x] = pixel.xz | pixel.yw << 16;
}
