/* A pool of slots of one size. Slots never move. A pool belongs to one thread at a time. */
#ifndef PRISM_PR_POOL_ALLOCATOR_H
#define PRISM_PR_POOL_ALLOCATOR_H

#include <prism/pr_base.h>

PR_BEGIN_DECLS

/* Embed it where you like; the fields are private. */
typedef struct PrPool {
    size_t slot_size, block_slots, active_slots;
    void *free_list;
    void **blocks;
    size_t block_count, block_capacity;
} PrPool;

/* Allocates nothing, so it cannot fail. A block will hold `initial_slots` slots, or as many more as make it
 * 4096 bytes. A slot is at least a pointer wide, and aligned for any type of its size. */
PR_API void prPoolInit(PrPool *pool, size_t slot_size, size_t initial_slots);

/* A slot with undefined contents; NULL only when memory or the size arithmetic runs out. */
PR_API void *prPoolAlloc(PrPool *pool);

/* Takes back a slot of this pool, which is the next to be handed out. NULL is ignored. */
PR_API void prPoolFree(PrPool *pool, void *slot);

/* Frees every slot, handed out or not, and zeroes the struct. */
PR_API void prPoolDestroy(PrPool *pool);

/* The slots in all blocks, and those of them that are handed out. */
PR_API size_t prPoolTotalSlots(const PrPool *pool);
PR_API size_t prPoolActiveSlots(const PrPool *pool);

PR_END_DECLS

#endif
