// Reads and writes the samples of a chunk, which start at any even byte. The includer declares the buffer that
// is written, and names it as OUTPUT.
#pragma once

#include "chunks.h"

uint sampleBytes(uint type) { return type == PR_CHANNEL_HALF ? 2 : 4; }

uint halfAt(StructuredBuffer<uint> words, uint at) { return words[at / 4] >> 8 * (at & 2) & 0xffff; }

uint sampleAt(StructuredBuffer<uint> words, uint at, uint type) {
    return type == PR_CHANNEL_HALF ? halfAt(words, at) : wordAt(words, at);
}

// With an odd width, threads share words. The buffer then starts out as zeros, and each adds its own bits.
void storeWord(uint at, uint word, uint width) {
    if (width % 2 == 0) {
        OUTPUT[at / 4] = word;
        return;
    }
    uint shift = 8 * (at & 2);
    InterlockedOr(OUTPUT[at / 4], word << shift);
    if (shift != 0)
        InterlockedOr(OUTPUT[at / 4 + 1], word >> 16);
}

// Stores the samples at an even `x` and after it, in the row that starts at byte `row`.
void storePair(uint row, uint x, uint width, uint type, uint left, uint right) {
    bool has_right = x + 1 < width;
    if (type == PR_CHANNEL_HALF) {
        storeWord(row + 2 * x, left & 0xffff | (has_right ? right << 16 : 0), width);
        return;
    }
    storeWord(row + 4 * x, left, width);
    if (has_right)
        storeWord(row + 4 * x + 4, right, width);
}

// Where a channel starts in line `y` of a raw chunk.
uint rowAt(PrChunk chunk, uint y, uint pixel_bytes, uint before) {
    return chunk.raw_at + (y * pixel_bytes + before) * chunk.width;
}
