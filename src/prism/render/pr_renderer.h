/* The inside of a renderer: a back end, its threads, and what it retains between frames. */
#pragma once

#include <pthread.h>

#include "backends/pr_backend.h"
#include "render/pr_selection.h"

/* A flight is what one frame in flight works in. It is reused by frame after frame, with its memory. */
typedef struct PrFlight {
    PrProgram program;
    PrArena arena; /* of the pass list that is running */
} PrFlight;

struct PrRenderer {
    PrBackendType type; /* never PR_BACKEND_AUTO */
    PrRendererDesc asked;
    bool gpu_untried; /* under PR_BACKEND_AUTO it has the cpu back end, until a call wants a GPU */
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

/* These may replace the back end, so no job may be running. The first starts a GPU if that is still open and
 * there is one. The second does so only if the render, with the frames of the renders
 * that are to follow it, is long enough to gain by it. */
PrStatus prRendererTryGpu(PrRenderer *renderer, PrError *error);
PrStatus prRendererChoose(PrRenderer *renderer, const PrSelection *selection, size_t later_frames,
                          PrError *error);
PrStatus prRendererUseCpu(PrRenderer *renderer, PrError *error);

/* Whether a render may go on without its device, should that fail. */
static inline bool prRendererMayFallBack(const PrRenderer *renderer) {
    return renderer->asked.backend == PR_BACKEND_AUTO && renderer->type != PR_BACKEND_CPU;
}

/* Ends a call: lets go of its programs, and of assets that the last calls have not asked for. */
void prRendererTidy(PrRenderer *renderer);
