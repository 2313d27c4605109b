// What group.h asks of a prelude, in Slang.
#pragma once

#include "task.slang"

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
