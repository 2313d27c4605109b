/* Makes one chosen allocation fail. The program's target needs prism_fail_allocations() in CMake. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Allocations left before the one that fails; negative once it has, or when none is to. */
static long allocations_left = -1;

/* Counts from 0. */
static inline void failAllocation(long index) {
    allocations_left = index;
}

/* Whether the failure came. None comes afterwards. */
static inline bool allocationFailed(void) {
    bool failed = allocations_left < 0;
    allocations_left = -1;
    return failed;
}

#define WRAP_ALLOCATOR(name, parameters, arguments)                                                          \
    void *__real_##name parameters;                                                                          \
    void *__wrap_##name parameters;                                                                          \
    void *__wrap_##name parameters {                                                                         \
        return allocations_left >= 0 && allocations_left-- == 0 ? NULL : __real_##name arguments;            \
    }

WRAP_ALLOCATOR(malloc, (size_t size), (size))
WRAP_ALLOCATOR(calloc, (size_t count, size_t size), (count, size))
WRAP_ALLOCATOR(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WRAP_ALLOCATOR(realloc, (void *old, size_t size), (old, size))
WRAP_ALLOCATOR(reallocarray, (void *old, size_t count, size_t size), (old, count, size))
