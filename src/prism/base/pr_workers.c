/* Worker threads that share out loops. */
#include "base/pr_workers.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/pr_error.h"
#include "base/pr_machine.h"

/* One call of prParallelFor. It lives on that caller's stack. The workers' lock guards all that changes,
 * except `next`. */
typedef struct Loop {
    PrLoopBody body;
    void *user;
    size_t count;
    atomic_size_t next;
    uint32_t seats_taken, seats_left;
    size_t failed_index;
    PrError error;
    struct Loop *younger;
    const struct Loop *parent; /* the loop in one of whose iterations it was started, or NULL */
} Loop;

static _Thread_local const Loop *current_loop;

struct PrWorkers {
    pthread_mutex_t lock;
    pthread_cond_t changed; /* a loop was added, or has ended */
    Loop *oldest;
    bool stopping;
    uint32_t started;
    pthread_t threads[];
};

/* Runs iterations until none is left. The caller has the lock, which is released meanwhile. */
static void takePart(PrWorkers *workers, Loop *loop) {
    uint32_t seat = loop->seats_taken++;
    pthread_mutex_unlock(&workers->lock);
    PrError error = {0};
    PrStatus status = PR_OK;
    size_t index = 0;
    const Loop *outer = current_loop;
    current_loop = loop;
    while (status == PR_OK && (index = atomic_fetch_add(&loop->next, 1)) < loop->count)
        status = loop->body(loop->user, index, seat, &error);
    current_loop = outer;
    atomic_store(&loop->next, loop->count);
    pthread_mutex_lock(&workers->lock);
    if (status != PR_OK && index < loop->failed_index) {
        loop->failed_index = index;
        loop->error = error;
        loop->error.status = status;
    }
    if (++loop->seats_left == loop->seats_taken && seat != 0) /* wakes the caller, who has seat 0 */
        pthread_cond_broadcast(&workers->changed);
}

static bool descendsFrom(const Loop *loop, const Loop *ancestor) {
    while (loop && loop != ancestor)
        loop = loop->parent;
    return loop == ancestor;
}

/* Takes part in the oldest loop under `ancestor`, or under any for NULL; else sleeps until something changes.
 * A thread that waits for its own loop helps only with loops inside that one: an iteration of any other might
 * wait for what this thread has yet to finish, and so would never end. */
static void helpOrWait(PrWorkers *workers, const Loop *ancestor) {
    Loop *loop = workers->oldest;
    while (loop && (atomic_load(&loop->next) >= loop->count || !descendsFrom(loop, ancestor)))
        loop = loop->younger;
    if (loop)
        takePart(workers, loop);
    else
        pthread_cond_wait(&workers->changed, &workers->lock);
}

static void *work(void *argument) {
    PrWorkers *workers = argument;
    pthread_mutex_lock(&workers->lock);
    while (!workers->stopping)
        helpOrWait(workers, NULL);
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

PrStatus prWorkersCreate(uint32_t threads, PrWorkers **workers, PrError *error) {
    uint32_t count = threads ? threads : prAvailableCores();
    PrWorkers *made = calloc(1, sizeof *made + count * sizeof(pthread_t));
    if (!made)
        return prOutOfMemory(error);
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->changed, NULL);
    for (; made->started + 1 < count; made->started++) {
        if (pthread_create(&made->threads[made->started], NULL, work, made) != 0) {
            prWorkersDestroy(made);
            return prFail(error, PR_ERROR_LIMIT, "the system refuses to start %u threads", count);
        }
    }
    *workers = made;
    return PR_OK;
}

void prWorkersDestroy(PrWorkers *workers) {
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    pthread_cond_broadcast(&workers->changed);
    pthread_mutex_unlock(&workers->lock);
    for (uint32_t i = 0; i < workers->started; i++)
        pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->changed);
    pthread_mutex_destroy(&workers->lock);
    free(workers);
}

uint32_t prWorkersCount(const PrWorkers *workers) {
    return workers ? workers->started + 1 : 1;
}

/* The link that points at `loop`; for NULL, the end of the list. */
static Loop **linkTo(PrWorkers *workers, const Loop *loop) {
    Loop **link = &workers->oldest;
    while (*link != loop)
        link = &(*link)->younger;
    return link;
}

PrStatus prParallelFor(PrWorkers *workers, size_t count, PrLoopBody body, void *user, PrError *error) {
    if (!workers || count < 2) {
        PrError ignored;
        for (size_t i = 0; i < count; i++)
            PR_TRY(body(user, i, 0, error ? error : &ignored));
        return PR_OK;
    }
    Loop loop = {
        .body = body, .user = user, .count = count, .failed_index = SIZE_MAX, .parent = current_loop};
    pthread_mutex_lock(&workers->lock);
    *linkTo(workers, NULL) = &loop;
    pthread_cond_broadcast(&workers->changed);
    takePart(workers, &loop);
    *linkTo(workers, &loop) = loop.younger;
    while (loop.seats_left < loop.seats_taken)
        helpOrWait(workers, &loop);
    pthread_mutex_unlock(&workers->lock);
    if (error && loop.error.status != PR_OK)
        *error = loop.error;
    return loop.error.status;
}
