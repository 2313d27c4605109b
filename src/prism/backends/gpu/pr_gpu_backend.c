/* Setting up the Vulkan back ends, and taking them down. */
#include <stdlib.h>

#include "backends/gpu/pr_gpu.h"
#include "base/pr_machine.h"

enum { IDLE_SHARE = 8 }; /* one part in so many of the memory may lie idle in the attachment pool */

static void release(void *backend, void *storage) {
    PrGpu *gpu = backend;
    PrGpuRetained *retained = storage;
    pthread_mutex_lock(&gpu->lock);
    if (retained->texture) /* no running job uses it, so its last use is over */
        prAttachmentPoolReturn(&gpu->attachments, retained->texture, 0, NULL);
    pthread_mutex_unlock(&gpu->lock);
    free(retained);
}

static void destroy(PrBackend *backend) {
    PrGpu *gpu = (PrGpu *)backend;
    for (PrGpuFlight *flight = gpu->flights; flight < gpu->flights + PR_FLIGHT_LIMIT; flight++) {
        prRhiDestroyBuffer(flight->upload);
        prRhiDestroyBuffer(flight->arrived);
        prRhiDestroyBuffer(flight->readback);
        prFrameGraphDestroy(flight->planner);
        prConstantsDestroy(&flight->constants);
        prArenaDestroy(&flight->arena);
    }
    prFrameGraphDestroy(gpu->graph);
    prAttachmentPoolReset(&gpu->attachments, NULL);
    prRhiDestroyTexture(gpu->blank);
    prPipelinesDestroy(&gpu->pipelines);
    if (gpu->owns_device)
        prRhiDestroyDevice(backend->device);
    free(gpu);
}

/* It is bound and never read, so it needs a layout but no contents. */
static PrStatus createBlank(PrGpu *gpu, PrError *error) {
    PrRhiCommandList *commands;
    PR_TRY(prRhiCreateTexture(gpu->base.device, &(PrTextureDesc){.width = 1}, NULL, &gpu->blank, error));
    PR_TRY(prRhiBeginCommands(gpu->base.device, PR_RHI_QUEUE_MAIN, &commands, error));
    prRhiCmdBarriers(commands, &(PrRhiBarrier){gpu->blank, .after = PR_ACCESS_SAMPLED}, 1);
    return prRhiQueueSubmit(commands, NULL, NULL, error);
}

static PrStatus start(PrGpu *gpu, const PrRendererDesc *desc, PrError *error) {
    PrBackend *base = &gpu->base;
    PrRhiDeviceDesc wanted = {desc->device_name, desc->backend == PR_BACKEND_AUTO && !desc->device_name,
                              .log = desc->log};
    if (gpu->owns_device)
        PR_TRY(prRhiCreateDevice(&wanted, &base->device, error));
    gpu->info = prRhiDeviceInfo(base->device);
    base->fast_codecs = gpu->info->type == PR_RHI_DEVICE_DISCRETE;
    base->device_name = gpu->info->name;
    base->max_extent = (int32_t)PR_MIN(gpu->info->max_image_size, PR_COORDINATE_LIMIT);
    /* Staging counts too, and is the host's. */
    base->memory = PR_MIN(prRhiMemoryReport(base->device).budget / 4 * 3, prAvailableMemory() / 2);
    /* Few are enough, since each frame spreads its chunks over the cores, and pinned memory is slow to get.
     */
    uint32_t threads = prWorkersCount(gpu->workers);
    base->flights = PR_MIN(PR_MIN(threads, threads / 16 + 2), PR_FLIGHT_LIMIT);

    PrAttachmentPoolDesc idle = {PR_ATTACHMENT_POOL_CAPACITY,
                                 (desc->memory ? desc->memory : base->memory) / IDLE_SHARE};
    PR_TRY(prAttachmentPoolInit(&gpu->attachments, base->device, &idle, error));
    PrFrameGraphDesc running = {base->device, &gpu->attachments, .no_aliasing = gpu->no_aliasing,
                                .keep_extents = true, .timing = gpu->info->timestamps};
    PR_TRY(prFrameGraphCreate(&running, &gpu->graph, error));
    PR_TRY(prPipelinesInit(&gpu->pipelines, base->device, error));
    return createBlank(gpu, error);
}

PrStatus prGpuBackendCreate(const PrRendererDesc *desc, PrWorkers *workers, PrBackend **backend,
                            PrError *error) {
    PrGpu *gpu = malloc(sizeof *gpu);
    if (!gpu)
        return prOutOfMemory(error);
    *gpu = (PrGpu){
        .base = {.device = desc->device,
                 .plan = prGpuPlan,
                 .run = prGpuRun,
                 .release = release,
                 .destroy = destroy},
        .owns_device = !desc->device,
        .fragment = desc->backend == PR_BACKEND_FRAGMENT,
        .no_aliasing = desc->no_aliasing,
        .workers = workers,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    PrStatus status = start(gpu, desc, error);
    if (status == PR_OK)
        *backend = &gpu->base;
    else
        destroy(&gpu->base);
    return status;
}
