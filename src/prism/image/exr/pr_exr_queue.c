/* Appends blocks to a file in their order, while threads finish them in any order. */
#include "image/exr/pr_exr_queue.h"

#include <stdlib.h>
#include <string.h>

#include "base/pr_error.h"

static void dropBlocks(PrExrQueue *queue) {
    for (size_t i = 0; i < queue->blocks.count; i++)
        free(queue->blocks.items[i].waiting);
    queue->blocks.count = queue->next = 0;
}

bool prExrQueueStart(PrExrQueue *queue, size_t count) {
    dropBlocks(queue);
    if (!prArrayReserve(&queue->blocks, count + 1))
        return false;
    queue->blocks.count = count + 1; /* the last never comes, and so ends the round */
    memset(queue->blocks.items, 0, queue->blocks.count * sizeof(PrExrBlock));
    return true;
}

/* Whether this block is the next to be written; if not, its copy goes to the queue. Only the thread that has
 * the next block writes. */
static bool isNext(PrExrQueue *queue, size_t index, uint8_t *copy) {
    pthread_mutex_lock(&queue->lock);
    bool next = queue->next == index;
    if (!next)
        queue->blocks.items[index].waiting = copy;
    pthread_mutex_unlock(&queue->lock);
    return next;
}

PrStatus prExrQueuePut(PrExrQueue *queue, size_t index, const uint8_t *bytes, size_t size, PrError *error) {
    PrExrBlock *block = &queue->blocks.items[index];
    uint8_t *copy = NULL;
    block->size = size;
    if (!isNext(queue, index, NULL)) {
        if (!(copy = malloc(size)))
            return prOutOfMemory(error);
        if (!isNext(queue, index, memcpy(copy, bytes, size)))
            return PR_OK;
    }
    while (bytes) {
        block->offset = queue->end;
        queue->end += block->size;
        PrStatus status = prOutputFileWrite(queue->file, block->offset, bytes, block->size, error);
        free(copy);
        PR_TRY(status);
        pthread_mutex_lock(&queue->lock);
        block = &queue->blocks.items[++queue->next];
        bytes = copy = block->waiting;
        block->waiting = NULL;
        pthread_mutex_unlock(&queue->lock);
    }
    return PR_OK;
}

void prExrQueueDestroy(PrExrQueue *queue) {
    dropBlocks(queue);
    free(queue->blocks.items);
    pthread_mutex_destroy(&queue->lock);
}
