// What the shaders of tasks share: their bindings, and reading bytes from buffers of words.
#pragma once

#include "task_layout.h"

#define READS(slot) [[vk::binding(slot)]]
#define WRITES(slot) [[vk::binding(PR_TASK_READS + slot)]]

// 32 bits of the pair, from bit `shift` of `low` on. `shift` is below 32.
uint funnel(uint low, uint high, uint shift) { return low >> shift | high << 1 << (31 - shift); }

uint byteAt(StructuredBuffer<uint> words, uint at) { return words[at >> 2] >> 8 * (at & 3) & 0xff; }

// The four bytes from `at` on. It reads the word after them too, so buffers end with spare words.
uint wordAt(StructuredBuffer<uint> words, uint at) {
    return funnel(words[at >> 2], words[(at >> 2) + 1], 8 * (at & 3));
}
