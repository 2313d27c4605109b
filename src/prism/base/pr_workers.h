/* Worker threads that share out loops. */
#pragma once

#include <prism/pr_base.h>

PR_BEGIN_DECLS

typedef struct PrWorkers PrWorkers;

/* One iteration of a loop. Each thread that works on a loop has a number of its own there, its `seat`, which
 * is below prWorkersCount, so it can index scratch memory. `error` is never NULL. */
typedef PrStatus (*PrLoopBody)(void *user, size_t index, uint32_t seat, PrError *error);

/* `threads` counts the caller too; 0 is prAvailableCores. */
PrStatus prWorkersCreate(uint32_t threads, PrWorkers **workers, PrError *error);
void prWorkersDestroy(PrWorkers *workers);
uint32_t prWorkersCount(const PrWorkers *workers);

/* Runs body(0) to body(count - 1), started in that order, on the caller and on idle workers; older loops
 * get workers first. It may be called from several threads and from inside a body. After a failure no more
 * iterations start, and the failure with the lowest index is returned. With NULL workers the caller runs them
 * all. */
PrStatus prParallelFor(PrWorkers *workers, size_t count, PrLoopBody body, void *user, PrError *error);

PR_END_DECLS
