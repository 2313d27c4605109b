/* What shaders/codecs/group.h asks of a prelude, in C. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t uint;

static bool threads_run_backwards;

#define SHARED static
#define PER_THREAD(Type, name) static Type name[PR_TASK_THREADS]
#define OWN(name) (name)[t]
#define UNROLLED
#define FUNCTION static inline

#define TOGETHER(call)                                                                                       \
    for (uint turn = 0; turn < PR_TASK_THREADS; turn++) {                                                    \
        uint t = threads_run_backwards ? PR_TASK_THREADS - 1 - turn : turn;                                  \
        call;                                                                                                \
    }
#define TOGETHER_IN_BUFFERS TOGETHER
#define agreed(value) (value)

#define InterlockedOr(place, value) ((place) |= (value))
#define InterlockedAdd(place, value) ((place) += (value))
#define InterlockedMin(place, value) ((place) = min(place, value))
#define InterlockedMax(place, value) ((place) = max(place, value))

FUNCTION uint min(uint a, uint b) {
    return a < b ? a : b;
}

FUNCTION uint max(uint a, uint b) {
    return a > b ? a : b;
}

FUNCTION uint countbits(uint value) {
    return (uint)__builtin_popcount(value);
}

FUNCTION uint firstbitlow(uint value) {
    return (uint)__builtin_ctz(value);
}

FUNCTION uint firstbithigh(uint value) {
    return 31 - (uint)__builtin_clz(value);
}

FUNCTION uint reversebits(uint value) {
    value = (value & 0x55555555) << 1 | (value >> 1 & 0x55555555);
    value = (value & 0x33333333) << 2 | (value >> 2 & 0x33333333);
    value = (value & 0x0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f);
    return __builtin_bswap32(value);
}

FUNCTION uint funnel(uint low, uint high, uint shift) {
    return (uint)(((uint64_t)high << 32 | low) >> shift);
}

FUNCTION uint byteAt(const uint *words, uint at) {
    return words[at / 4] >> 8 * (at % 4) & 0xff;
}

FUNCTION uint wordAt(const uint *words, uint at) {
    return funnel(words[at / 4], words[at / 4 + 1], 8 * (at % 4));
}
