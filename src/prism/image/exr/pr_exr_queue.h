/* Appends blocks to a file in their order, while threads finish them in any order. Readers of scanline
 * files take chunks to follow one another, so the order matters. No thread waits for another: a block that
 * is early is set aside, and whoever writes the one before it writes it too. */
#pragma once

#include <pthread.h>

#include "base/pr_file.h"
#include "base/pr_util.h"

typedef struct PrExrBlock {
    uint8_t *waiting; /* a copy, while it is set aside */
    size_t size;
    uint64_t offset; /* in the file, once it is written */
} PrExrBlock;

typedef struct PrExrQueue {
    const PrOutputFile *file;
    uint64_t end; /* where the next block goes */
    pthread_mutex_t lock;
    PR_ARRAY(PrExrBlock) blocks;
    size_t next;
} PrExrQueue;

/* Starts a round of `count` blocks. False when memory runs out. */
bool prExrQueueStart(PrExrQueue *queue, size_t count);

PrStatus prExrQueuePut(PrExrQueue *queue, size_t index, const uint8_t *bytes, size_t size, PrError *error);

void prExrQueueDestroy(PrExrQueue *queue);
