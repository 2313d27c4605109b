/* The inside of a renderer: a back end, its threads, and what it keeps between frames. */
#pragma once

#include <pthread.h>

#include "backends/pr_backend.h"
#include "core/pr_lower.h"

/* What one frame in flight works in. */
typedef struct PrLane {
    PrProgram program;
    PrArena arena; /* of the schedule that is running */
} PrLane;

struct PrRenderer {
    PrBackendType type; /* never PR_BACKEND_AUTO */
    PrBackend *backend;
    PrWorkers *workers;
    PrResources *resources;
    PrLog log;
    uint64_t memory;
    pthread_mutex_t kept_lock;
    PrKeptSet kept;
    PrLane lanes[PR_LANE_LIMIT];
};

/* Ends a call: lets go of its programs, and of resources that the last calls have not asked for. */
void prRendererTidy(PrRenderer *renderer);
