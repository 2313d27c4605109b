// Finds which 16-bit values occur in a raw chunk, a workgroup for each chunk, and starts the packed chunk with
// their bitmap. For each word of the bitmap it also keeps a pair: the word, and the rank of its first value.
#include "group.slang"
#include "group.h"
#include "piz.h"

READS(0) StructuredBuffer<uint> chunks;
READS(1) StructuredBuffer<uint4> raw;
WRITES(0) RWStructuredBuffer<uint2> ranks;
WRITES(1) RWStructuredBuffer<uint> packed;

static const uint WORDS = PR_PIZ_BITMAP_WORDS / THREADS;
static const uint LOADS = 4; // that a thread has under way at a time

groupshared uint bitmap[PR_PIZ_BITMAP_WORDS + 1];
groupshared uint first_byte, last_byte; // of those that are not 0

void clearBitmap(uint t) {
    [ForceUnroll] for (uint i = 0; i < WORDS; i++)
        bitmap[t * WORDS + i] = 0;
    if (t == 0) {
        first_byte = 4 * PR_PIZ_BITMAP_WORDS - 1;
        last_byte = bitmap[PR_PIZ_BITMAP_WORDS] = 0;
    }
}

// The value 0 has a rank whether it occurs or not, and never a bit.
void markValues(uint t, PrChunk chunk) {
    uint count = chunk.raw_size / 2, last = (count - 1) / 8;
    for (uint first = t; first <= last; first += LOADS * THREADS) {
        uint4 eights[LOADS];
        [ForceUnroll] for (uint i = 0; i < LOADS; i++)
            eights[i] = raw[chunk.raw_at / 16 + min(first + i * THREADS, last)];
        [ForceUnroll] for (uint i = 0; i < 8 * LOADS; i++) {
            uint value = eights[i / 8][i % 8 / 2] >> 16 * (i % 2) & 0xffff, bit = 1u << value % 32;
            if (8 * (first + i / 8 * THREADS) + i % 8 < count && value != 0 && (bitmap[value / 32] & bit) == 0)
                InterlockedOr(bitmap[value / 32], bit);
        }
    }
}

void countValues(uint t) {
    uint count = 0;
    [ForceUnroll] for (uint i = 0; i < WORDS; i++) {
        uint index = t * WORDS + i;
        uint word = bitmap[index];
        count += countbits(word);
        if (word != 0) {
            InterlockedMin(first_byte, 4 * index + firstbitlow(word) / 8);
            InterlockedMax(last_byte, 4 * index + firstbithigh(word) / 8);
        }
    }
    offer(t, count);
}

[numthreads(THREADS, 1, 1)]
void main(uint group : SV_GroupID, uint thread : SV_GroupIndex) {
    thread_in_group = thread;
    PrChunk chunk = chunkAt(chunks, group);
    TOGETHER(clearBitmap(t));
    TOGETHER(markValues(t, chunk));
    TOGETHER(countValues(t));
    addUp();
    uint rank = sumBefore(thread) + 1;
    [ForceUnroll] for (uint i = 0; i < WORDS; i++) {
        uint index = thread * WORDS + i;
        uint byte = first_byte + 4 * index;
        ranks[group * PR_PIZ_BITMAP_WORDS + index] = uint2(bitmap[index], rank);
        rank += countbits(bitmap[index]);
        if (byte <= last_byte && 4 + 4 * index < chunk.raw_size)
            packed[chunk.packed_at / 4 + 1 + index] = funnel(bitmap[byte / 4], bitmap[byte / 4 + 1], 8 * (byte % 4));
    }
    if (thread == 0)
        packed[chunk.packed_at / 4] = first_byte | last_byte << 16;
}
