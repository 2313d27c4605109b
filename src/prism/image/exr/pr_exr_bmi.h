/* Lets an inner loop be compiled for x86 processors since 2013. They have vectors of 32 bytes, and they shift
 * by any register in one step, which is most of what a Huffman coder does. */
#pragma once

#include <stdbool.h>

#ifdef __x86_64__
#define PR_WITH_BMI __attribute__((target("avx2,bmi,bmi2")))

static inline bool prHasBmi(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}
#else
#define PR_WITH_BMI

static inline bool prHasBmi(void) {
    return false;
}
#endif
