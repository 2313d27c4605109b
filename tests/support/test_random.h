/* Random numbers that are the same on every machine. */
#pragma once

#include <stdint.h>

/* Set it to seed the sequence. */
static uint64_t random_state;

/* From 0 to limit - 1: the top bits of a linear congruential generator, with Knuth's constants. */
static inline uint32_t randomBelow(uint32_t limit) {
    random_state = random_state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((random_state >> 32) * limit >> 32);
}
