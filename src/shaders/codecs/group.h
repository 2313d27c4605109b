/* Work that the threads of a workgroup share, in the subset of Slang and C that lets tests run it on the
 * host.
 *
 * Such code is a sequence of phases. Everything outside a phase is the same in all threads, so on the host it
 * runs once, and each phase is a loop over the threads. A prelude (group.slang, or that of the tests)
 * supplies:
 *
 *   TOGETHER(call)              a phase: each thread `t` makes the call, and then all wait for each other
 *   TOGETHER_IN_BUFFERS(call)   the same, where other threads will read what it writes to a buffer
 *   agreed(value)               reads shared memory between phases, before the next one can change it
 *   SHARED                      starts a variable in shared memory
 *   PER_THREAD(Type, name)      a variable that a thread keeps from phase to phase, and finds as OWN(name)
 *   UNROLLED, FUNCTION          start a loop of a fixed length, and a function
 *   funnel, byteAt, wordAt      as in task.slang, and Slang's min, max, bit counts and Interlocked functions
 *
 * Nothing here uses subgroups, so their size does not matter. */
#pragma once

#include "task_layout.h"

#define THREADS PR_TASK_THREADS

/* A prefix sum has three levels of eight, which are kept one after the other. Each group of eight takes nine
 * places, so that the threads that add them up use different banks. */
#define SUMS_MIDDLE (THREADS / 8 * 9)
#define SUMS_TOP (SUMS_MIDDLE + 8 * 9)
#define SUMS_TOTAL (SUMS_TOP + 9)
SHARED uint sums[SUMS_TOTAL + 1];

FUNCTION uint sumsPlace(uint index) {
    return index + index / 8;
}

/* Offers a thread's number to the next addUp. */
FUNCTION void offer(uint t, uint value) {
    sums[sumsPlace(t)] = value;
}

FUNCTION void addUpEight(uint t, uint groups, uint level, uint next_level) {
    if (t >= groups)
        return;
    uint sum = 0;
    UNROLLED
    for (uint i = 0; i < 8; i++) {
        uint value = sums[level + 9 * t + i];
        sums[level + 9 * t + i] = sum;
        sum += value;
    }
    sums[next_level + sumsPlace(t)] = sum;
}

/* Gives the sum of what the threads offered. */
FUNCTION uint addUp(void) {
    TOGETHER(addUpEight(t, THREADS / 8, 0, SUMS_MIDDLE));
    TOGETHER(addUpEight(t, 8, SUMS_MIDDLE, SUMS_TOP));
    TOGETHER(addUpEight(t, 1, SUMS_TOP, SUMS_TOTAL));
    return sums[SUMS_TOTAL];
}

/* After addUp: the sum of what the threads before `t` offered. */
FUNCTION uint sumBefore(uint t) {
    return sums[sumsPlace(t)] + sums[SUMS_MIDDLE + sumsPlace(t / 8)] + sums[SUMS_TOP + t / 64];
}

FUNCTION uint lowBits(uint value, uint count) {
    return value & ((1u << count) - 1);
}

FUNCTION uint swapBytes(uint word) {
    return word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
}
