/* The inside of a renderer: a back end, its threads, and what it retains between frames. */
#pragma once

#include <pthread.h>

#include "backends/pr_backend.h"
#include "compile/pr_lower.h"

/* A flight is what one frame in flight works in. It is reused by frame after frame, with its memory. */
typedef struct PrFlight {
    PrProgram program;
    PrArena arena; /* of the pass list that is running */
} PrFlight;

struct PrRenderer {
    PrBackendType type; /* never PR_BACKEND_AUTO */
    PrCodecs codecs;
    PrBackend *backend;
    PrWorkers *workers;
    PrAssets *assets;
    PrLog log;
    uint64_t memory;
    pthread_mutex_t retained_lock;
    PrRetainedSet retained;
    PrFlight flights[PR_FLIGHT_LIMIT];
};

static inline bool prRendererUsesDeviceCodecs(const PrRenderer *renderer) {
    const PrBackend *backend = renderer->backend;
    return renderer->codecs == PR_CODECS_AUTO ? backend->fast_codecs
                                              : renderer->codecs == PR_CODECS_DEVICE && backend->device;
}

/* Ends a call: lets go of its programs, and of assets that the last calls have not asked for. */
void prRendererTidy(PrRenderer *renderer);
