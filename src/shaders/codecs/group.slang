// What group.h asks of a prelude, in Slang.
#pragma once

#include "task.slang"
#include "chunks.h"

#define SHARED groupshared
#define PER_THREAD(Type, name) static Type name
#define OWN(name) name
#define UNROLLED [ForceUnroll]
#define FUNCTION

static uint thread_in_group;

#define TOGETHER(call) { uint t = thread_in_group; call; GroupMemoryBarrierWithGroupSync(); }
#define TOGETHER_IN_BUFFERS(call) { uint t = thread_in_group; call; AllMemoryBarrierWithGroupSync(); }

uint agreed(uint value) {
    GroupMemoryBarrierWithGroupSync();
    return value;
}

// Gives an encoder's verdict on a chunk. Mesa's software driver silently ends every loop once a thread has taken
// 65,535 turns in all, and a loop whose length no compiler can know shows whether that has happened.
void reportSize(RWStructuredBuffer<uint> verdicts, uint index, uint size) {
    uint left = size | 6;
    while (left > 1)
        left /= 2;
    if (left != 1 || thread_in_group == 0)
        InterlockedOr(verdicts[index], left == 1 ? size : PR_CHUNK_ABANDONED);
}
