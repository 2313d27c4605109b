/* Runs a job: fills the flight's upload buffer, submits the frame, waits for it and delivers. Only recording
 * holds the back end's lock, so flights decode and encode side by side. */
#include <stdlib.h>
#include <string.h>

#include "backends/gpu/pr_gpu.h"

/* Those of the flight's buffers. */
static uint64_t stagingBytes(const PrGpuJob *job) {
    return job->upload_bytes * (job->gpu->info->transfer_queue ? 2 : 1) + job->readback_bytes;
}

PrStatus prGpuPlan(PrBackend *backend, const PrJob *job, uint64_t *bytes, PrPlanText *text, PrError *error) {
    PrGpu *gpu = (PrGpu *)backend;
    PrGpuJob laid_out;
    PR_TRY(prGpuJobLayOut(gpu, job, &laid_out, error));
    PrFrameGraph **planner = &laid_out.flight->planner;
    if (!*planner)
        PR_TRY(prFrameGraphCreate(&(PrFrameGraphDesc){backend->device, .no_aliasing = gpu->no_aliasing},
                                  planner, error));
    prGpuDeclare(&laid_out, *planner);
    PrStatus status = prFrameGraphCompile(*planner, error);
    PrPlan *plan = prFrameGraphPlan(*planner);
    uint64_t transients = prPlanSummary(plan).bytes_allocated;
    uint64_t largest =
        PR_MAX(PR_MAX(laid_out.upload_bytes, laid_out.readback_bytes), gpu->no_aliasing ? 0 : transients);
    bool too_large = status == PR_ERROR_OUT_OF_MEMORY || largest > gpu->info->max_allocation;
    *bytes = too_large ? PR_TOO_LARGE : transients + stagingBytes(&laid_out);
    if (text && status == PR_OK)
        return prPlanExport(plan, text->format, &text->text, error);
    return too_large && !text ? PR_OK : status;
}

/* One that has proved too small grows by an eighth more than it must. */
static PrStatus reserve(const PrGpu *gpu, PrRhiBuffer **buffer, uint64_t bytes, PrMemory memory,
                        PrError *error) {
    if (*buffer && prRhiBufferDesc(*buffer)->size >= bytes)
        return PR_OK;
    PrBufferDesc desc = {*buffer ? PR_MIN(bytes + bytes / 8, gpu->info->max_allocation) : PR_MAX(bytes, 1),
                         memory};
    prRhiDestroyBuffer(*buffer);
    return prRhiCreateBuffer(gpu->base.device, &desc, NULL, buffer, error);
}

static PrStatus loadSources(PrGpuJob *job, const PrPass *pass, PrError *error) {
    uint8_t *upload = prRhiBufferData(job->flight->upload);
    for (const size_t *output = pass->outputs; output < pass->outputs + pass->output_count; output++)
        job->staged[*output] = prPixelsPacked(upload + job->surfaces[*output].upload_offset,
                                              job->list->surfaces[*output].type, job->rects[*output]);
    const PrImage *image = pass->head->source.image;
    double start = prNow();
    if (job->surfaces[pass->outputs[0]].blocks)
        memcpy(job->staged[pass->outputs[0]].data, image->blocks, image->block_bytes);
    else
        PR_TRY(prPassLoad(job->list, pass, job->staged, job->gpu->workers, error));
    prTraceSince(job->job->trace, PR_STAGE_DECODE, pass->name, start);
    return PR_OK;
}

/* Loads sources, or finds a pipeline: at first, compiling takes as long as decoding. */
static PrStatus prepareFill(void *user, size_t index, uint32_t seat, PrError *error) {
    (void)seat;
    PrGpuJob *job = user;
    PrGpuWork *work = &job->fills[index];
    const PrPass *pass = &job->list->passes[work->index];
    if (prPassLoads(pass))
        return work->surface == pass->outputs[0] ? loadSources(job, pass, error) : PR_OK;
    return prPipelineFor(&job->gpu->pipelines, pass, &work->shader, job->surfaces[work->surface].desc.format,
                         job->job->trace, &work->pipeline, error);
}

/* `transfer` gets the serial that the frame must wait for. */
static PrStatus upload(PrGpuJob *job, uint64_t *transfer, PrError *error) {
    PrGpu *gpu = job->gpu;
    PrGpuFlight *flight = job->flight;
    PR_TRY(reserve(gpu, &flight->upload, job->upload_bytes, PR_MEMORY_UPLOAD, error));
    PR_TRY(reserve(gpu, &flight->readback, job->readback_bytes, PR_MEMORY_READBACK, error));
    prConstantsWrite(&flight->constants, job->rects, prRhiBufferData(flight->upload));
    PR_TRY(prParallelFor(gpu->workers, job->fill_count, prepareFill, job, error));
    PR_TRY(prRhiFlushBuffer(flight->upload, error));
    if (!gpu->info->transfer_queue)
        return PR_OK;
    PrRhiCommandList *commands;
    PR_TRY(reserve(gpu, &flight->arrived, job->upload_bytes, PR_MEMORY_DEVICE, error));
    PR_TRY(prRhiBeginCommands(gpu->base.device, PR_RHI_QUEUE_TRANSFER, &commands, error));
    prRhiCmdCopyBuffer(commands, flight->upload, 0, flight->arrived, 0, job->upload_bytes);
    return prRhiQueueSubmit(commands, &(PrRhiSubmitDesc){.after = flight->last_frame}, transfer, error);
}

static PrStatus leaseRetained(PrGpuJob *job, PrError *error) {
    for (size_t i = 0; i < job->list->surface_count; i++) {
        PrRetained *retained = job->list->surfaces[i].retained;
        if (!retained || retained->storage)
            continue;
        PrGpuRetained *storage = retained->storage = calloc(1, sizeof *storage);
        if (!storage)
            return prOutOfMemory(error);
        PR_TRY(prAttachmentPoolLease(&job->gpu->attachments, &job->surfaces[i].desc, NULL, &storage->texture,
                                     error));
    }
    return PR_OK;
}

/* Called with the lock held. */
static PrStatus submit(PrGpuJob *job, PrJob *results, uint64_t transfer, PrError *error) {
    PrFrameGraph *graph = job->gpu->graph;
    PR_TRY(leaseRetained(job, error));
    prGpuDeclare(job, graph);
    PR_TRY(prFrameGraphCompile(graph, error));
    uint64_t bytes = prPlanSummary(prFrameGraphPlan(graph)).bytes_allocated;
    if (results->budget &&
        (bytes + stagingBytes(job) > results->budget || bytes > job->gpu->info->max_allocation)) {
        prFrameGraphTrim(graph); /* the extents kept from earlier frames are too large */
        prGpuDeclare(job, graph);
    }
    PR_TRY(
        prFrameGraphExecute(graph, &(PrRhiSubmitDesc){.after = transfer}, &job->flight->last_frame, error));
    PrFrameGraphReport report = prFrameGraphReport(graph);
    results->peak_textures = report.peak_textures;
    results->peak_texture_bytes = report.peak_transient_bytes;
    job->gpu->base.textures_created = report.textures_created;
    return PR_OK;
}

/* The device's clock is not the host's, so the passes are laid end to end up to now. */
static void takeTimes(const PrGpuJob *job, PrJob *results) {
    const PrPassList *list = job->list;
    const PrPassTime *times = NULL;
    size_t count = 0;
    double end = prNow();
    pthread_mutex_lock(&job->gpu->lock);
    prFrameGraphTimes(job->gpu->graph, job->flight->last_frame, &times, &count, NULL);
    for (size_t i = count; i-- > 0;) {
        const PrPassTime *time = &times[i];
        const PrGpuWork *fill = time->pass < job->fill_count ? &job->fills[time->pass] : NULL;
        PrStage stage = !fill                                     ? PR_STAGE_DOWNLOAD
                        : prPassLoads(&list->passes[fill->index]) ? PR_STAGE_UPLOAD
                                                                  : PR_STAGE_PASS;
        if (results->pass_ms && fill)
            results->pass_ms[fill->index] += time->milliseconds;
        double start = end - time->milliseconds * 1e-3;
        prTraceAdd(results->trace, (PrTraceEvent){stage, time->name, start, end, .on_device = true});
        end = start;
    }
    pthread_mutex_unlock(&job->gpu->lock);
}

static PrStatus deliver(const PrGpuJob *job, PrError *error) {
    const PrPassList *list = job->list;
    PrPixels *planes = prArenaNew(&job->flight->arena, PrPixels, list->plane_count);
    if (!planes)
        return prOutOfMemory(error);
    PR_TRY(prRhiInvalidateBuffer(job->flight->readback, error));
    uint8_t *data = prRhiBufferData(job->flight->readback);
    for (size_t i = 0; i < list->plane_count; i++)
        planes[i] = prPixelsPacked(job->job->target ? NULL : data + job->planes[i].offset,
                                   list->planes[i].type, list->planes[i].rect);
    return job->job->deliver(job->job->user, planes, error);
}

PrStatus prGpuRun(PrBackend *backend, PrJob *job, PrError *error) {
    PrGpu *gpu = (PrGpu *)backend;
    PrGpuJob laid_out;
    uint64_t transfer = 0;
    PR_TRY(prGpuJobLayOut(gpu, job, &laid_out, error));
    PR_TRY(upload(&laid_out, &transfer, error));
    double start = prNow();
    pthread_mutex_lock(&gpu->lock);
    PrStatus status = submit(&laid_out, job, transfer, error);
    pthread_mutex_unlock(&gpu->lock);
    /* Even after a failure, the flight's next job may not write what is still being read. */
    PrStatus arrived =
        prRhiWait(backend->device, PR_RHI_QUEUE_TRANSFER, transfer, status == PR_OK ? error : NULL);
    PR_TRY(status == PR_OK ? arrived : status);
    if (transfer)
        prTraceSince(job->trace, PR_STAGE_UPLOAD, "transfer", start);
    PR_TRY(prRhiWait(backend->device, PR_RHI_QUEUE_MAIN, laid_out.flight->last_frame, error));
    if (job->pass_ms || job->trace)
        takeTimes(&laid_out, job);
    return deliver(&laid_out, error);
}
