/* Hands out ranges of a heap that it never touches, and that grows at its end. Each call is O(1). */
#pragma once

#include <prism/pr_pool_allocator.h>

/* Read `offset` and `size`; the rest is private. */
typedef struct PrRange {
    uint64_t offset, size;
    struct PrRange *below, *above;   /* neighbors in the heap */
    struct PrRange *previous, *next; /* holes of the same class */
    bool free;
} PrRange;

/* Read `heap_bytes` and `live_bytes`; the rest is private. */
typedef struct PrOffsetAllocator {
    uint64_t heap_bytes, live_bytes;
    PrPool ranges;
    PrRange *top;
    PrRange *holes[64]; /* by the highest set bit of their size */
} PrOffsetAllocator;

void prOffsetAllocatorInit(PrOffsetAllocator *allocator);
void prOffsetAllocatorDestroy(PrOffsetAllocator *allocator);

/* `size` and `alignment` are at least 1. NULL when host memory runs out. */
PrRange *prOffsetAlloc(PrOffsetAllocator *allocator, uint64_t size, uint64_t alignment);
void prOffsetFree(PrOffsetAllocator *allocator, PrRange *range);
