/* Creating a renderer, and choosing its back end. */
#include "render/pr_renderer.h"

#include <stdlib.h>

enum { THREAD_LIMIT = 1024, ASSET_AGE = 16 };

static PrStatus createBackend(PrRenderer *renderer, const PrRendererDesc *desc, PrError *error) {
    renderer->type = desc->backend == PR_BACKEND_AUTO ? PR_BACKEND_COMPUTE : desc->backend;
    if (desc->backend != PR_BACKEND_CPU) {
        PrStatus status = prGpuBackendCreate(desc, renderer->workers, &renderer->backend, error);
        bool any_will_do = desc->backend == PR_BACKEND_AUTO && !desc->device_name && !desc->device;
        if (status != PR_ERROR_DEVICE || !any_will_do)
            return status;
    }
    renderer->type = PR_BACKEND_CPU;
    return prCpuBackendCreate(renderer->workers, &renderer->backend, error);
}

static PrStatus start(PrRenderer *renderer, const PrRendererDesc *desc, PrError *error) {
    if ((unsigned)desc->backend > PR_BACKEND_CPU)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "%d is not a back end", (int)desc->backend);
    if (desc->threads > THREAD_LIMIT)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "%u threads are more than the limit of %d",
                      desc->threads, THREAD_LIMIT);
    PR_TRY(prWorkersCreate(desc->threads, &renderer->workers, error));
    PR_TRY(prAssetsCreate(&desc->log, &renderer->assets, error));
    PR_TRY(createBackend(renderer, desc, error));
    renderer->memory = desc->memory ? desc->memory : renderer->backend->memory;
    renderer->retained = (PrRetainedSet){renderer->backend->release, renderer->backend};
    return PR_OK;
}

PrStatus prRendererCreate(const PrRendererDesc *desc, PrRenderer **renderer, PrError *error) {
    static const PrRendererDesc defaults;
    desc = desc ? desc : &defaults;
    *renderer = NULL;
    PrRenderer *made = malloc(sizeof *made);
    if (!made)
        return prOutOfMemory(error);
    *made = (PrRenderer){.log = desc->log, .retained_lock = PTHREAD_MUTEX_INITIALIZER};
    PrStatus status = start(made, desc, error);
    if (status == PR_OK)
        *renderer = made;
    else
        prRendererDestroy(made);
    return status;
}

PrStatus prRendererSetCodecs(PrRenderer *renderer, PrCodecs codecs, PrError *error) {
    if ((unsigned)codecs > PR_CODECS_HOST)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "%d is not a choice of codecs", (int)codecs);
    renderer->codecs = codecs;
    return PR_OK;
}

void prRendererTidy(PrRenderer *renderer) {
    for (size_t i = 0; i < PR_FLIGHT_LIMIT; i++)
        prProgramReset(&renderer->flights[i].program);
    prAssetsSweep(renderer->assets, ASSET_AGE);
}

void prRendererDestroy(PrRenderer *renderer) {
    if (!renderer)
        return;
    for (size_t i = 0; i < PR_FLIGHT_LIMIT; i++) {
        prProgramDestroy(&renderer->flights[i].program);
        prArenaDestroy(&renderer->flights[i].arena);
    }
    prRetainedSetDestroy(&renderer->retained);
    prAssetsDestroy(renderer->assets);
    if (renderer->backend)
        renderer->backend->destroy(renderer->backend);
    prWorkersDestroy(renderer->workers);
    free(renderer);
}
