/* Ranges of a heap: holes are kept in classes by size, and merge with their neighbors. */
#include "allocators/pr_offset_allocator.h"

#include "base/pr_util.h"

/* How many holes of one class are tried, which bounds the time of a call. */
enum { SEARCH_DEPTH = 16 };

void prOffsetAllocatorInit(PrOffsetAllocator *allocator) {
    *allocator = (PrOffsetAllocator){0};
    prPoolInit(&allocator->ranges, sizeof(PrRange), 0);
}

void prOffsetAllocatorDestroy(PrOffsetAllocator *allocator) {
    prPoolDestroy(&allocator->ranges);
}

static size_t sizeClass(uint64_t size) {
    return 63 - __builtin_clzll(size | 1);
}

static void listHole(PrOffsetAllocator *allocator, PrRange *hole) {
    PrRange **first = &allocator->holes[sizeClass(hole->size)];
    hole->free = true;
    hole->previous = NULL;
    hole->next = *first;
    if (*first)
        (*first)->previous = hole;
    *first = hole;
}

static void unlistHole(PrOffsetAllocator *allocator, PrRange *hole) {
    *(hole->previous ? &hole->previous->next : &allocator->holes[sizeClass(hole->size)]) = hole->next;
    if (hole->next)
        hole->next->previous = hole->previous;
    hole->free = false;
}

static void makeNeighbors(PrOffsetAllocator *allocator, PrRange *below, PrRange *above) {
    if (below)
        below->above = above;
    *(above ? &above->below : &allocator->top) = below;
}

static PrRange *findHole(const PrOffsetAllocator *allocator, uint64_t size, uint64_t alignment) {
    PrRange *best = NULL;
    for (size_t size_class = sizeClass(size); !best && size_class < PR_COUNT(allocator->holes);
         size_class++) {
        PrRange *hole = allocator->holes[size_class];
        for (int tried = 0; hole && tried < SEARCH_DEPTH; tried++, hole = hole->next)
            if (prRoundUp(hole->offset, alignment) + size <= hole->offset + hole->size &&
                (!best || hole->size < best->size))
                best = hole;
    }
    return best;
}

/* Makes `range` the bytes from `start` to `end`, just above `below`; an empty one is dropped. Gives whichever
 * is then uppermost. */
static PrRange *stackHole(PrOffsetAllocator *allocator, PrRange *below, PrRange *range, uint64_t start,
                          uint64_t end) {
    if (start >= end) {
        prPoolFree(&allocator->ranges, range);
        return below;
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the caller made a range for each hole */
    *range = (PrRange){.offset = start, .size = end - start};
    makeNeighbors(allocator, below, range);
    listHole(allocator, range);
    return range;
}

PrRange *prOffsetAlloc(PrOffsetAllocator *allocator, uint64_t size, uint64_t alignment) {
    PrRange *range = prPoolAlloc(&allocator->ranges), *padding = prPoolAlloc(&allocator->ranges);
    if (!range || !padding) {
        prPoolFree(&allocator->ranges, range);
        prPoolFree(&allocator->ranges, padding);
        return NULL;
    }
    PrRange *hole = findHole(allocator, size, alignment);
    if (!hole && allocator->top && allocator->top->free)
        hole = allocator->top;
    PrRange room = hole ? *hole : (PrRange){.offset = allocator->heap_bytes, .below = allocator->top};
    if (hole)
        unlistHole(allocator, hole);

    *range = (PrRange){.offset = prRoundUp(room.offset, alignment), .size = size};
    uint64_t end = range->offset + size;
    makeNeighbors(allocator, stackHole(allocator, room.below, padding, room.offset, range->offset), range);
    makeNeighbors(allocator, stackHole(allocator, range, hole, end, room.offset + room.size), room.above);
    allocator->heap_bytes = PR_MAX(allocator->heap_bytes, end);
    allocator->live_bytes += size;
    return range;
}

static void absorb(PrOffsetAllocator *allocator, PrRange *range, PrRange *hole) {
    if (!hole || !hole->free)
        return;
    unlistHole(allocator, hole);
    makeNeighbors(allocator, hole->below, hole->above);
    range->offset = PR_MIN(range->offset, hole->offset);
    range->size += hole->size;
    prPoolFree(&allocator->ranges, hole);
}

void prOffsetFree(PrOffsetAllocator *allocator, PrRange *range) {
    allocator->live_bytes -= range->size;
    absorb(allocator, range, range->below);
    absorb(allocator, range, range->above);
    listHole(allocator, range);
}
