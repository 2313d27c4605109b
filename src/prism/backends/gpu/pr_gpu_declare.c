/* Turns a pass list into the resources and passes of a frame graph. */
#include <stdio.h>

#include "backends/gpu/pr_gpu.h"

enum {
    EXTENT_STEP = 32, /* textures are rounded up to it, so that windows that move a little still match */
    STAGING_ALIGNMENT = 256,
};

/* The same for every use, so that any texture of a size can serve any pass. */
static PrUsage usageOf(const PrGpu *gpu) {
    return PR_USAGE_SAMPLED | PR_USAGE_STORAGE | PR_USAGE_COPY_SOURCE | PR_USAGE_COPY_DESTINATION |
           (gpu->fragment ? PR_USAGE_COLOR_ATTACHMENT : 0);
}

static bool takesBlocks(const PrGpu *gpu, const PrOp *op) {
    PrUsage needed = PR_USAGE_SAMPLED | PR_USAGE_COPY_DESTINATION;
    return op && op->source.image && op->source.image->block_format &&
           (prRhiFormatUsage(gpu->base.device, op->source.image->block_format) & needed) == needed &&
           PR_MAX(prRectWidth(op->window), prRectHeight(op->window)) < gpu->base.max_extent - EXTENT_STEP;
}

static uint32_t extentFor(const PrGpu *gpu, int32_t pixels, uint32_t step) {
    return (uint32_t)PR_MIN(prRoundUp((uint64_t)pixels, step), (uint64_t)gpu->base.max_extent);
}

static void describeSurface(PrGpuJob *job, size_t index) {
    const PrGpu *gpu = job->gpu;
    const PrSurface *surface = &job->list->surfaces[index];
    PrGpuSurface *described = &job->surfaces[index];
    described->blocks = surface->loaded && takesBlocks(gpu, surface->op);
    PrRect rect = job->rects[index] = described->blocks ? surface->op->window : surface->rect;
    PrFormat format =
        described->blocks ? surface->op->source.image->block_format : prTextureFormat(surface->type);
    const PrFormatInfo *info = prFormatInfo(format);
    described->desc = (PrTextureDesc){
        .format = format,
        .width = extentFor(gpu, prRectWidth(rect), described->blocks ? info->block_width : EXTENT_STEP),
        .height = extentFor(gpu, prRectHeight(rect), described->blocks ? info->block_height : EXTENT_STEP),
        .usage = described->blocks ? PR_USAGE_SAMPLED | PR_USAGE_COPY_DESTINATION : usageOf(gpu),
    };
}

/* Gives the offset. */
static uint64_t take(uint64_t *used, uint64_t bytes) {
    uint64_t offset = prRoundUp(*used, STAGING_ALIGNMENT);
    *used = offset + bytes;
    return offset;
}

static void addFill(PrGpuJob *job, size_t pass_index, size_t surface_index) {
    const PrPass *pass = &job->list->passes[pass_index];
    const PrSurface *surface = &job->list->surfaces[surface_index];
    PrGpuSurface *texture = &job->surfaces[surface_index];
    PrGpuWork *work = &job->fills[job->fill_count++];
    *work = (PrGpuWork){job, pass_index, surface_index};
    if (!prPassLoads(pass))
        work->shader = prChooseShader(job->list, pass, job->gpu->fragment);
    else if (texture->blocks)
        texture->upload_offset = take(&job->upload_bytes, surface->op->source.image->block_bytes);
    else
        texture->upload_offset = take(&job->upload_bytes, prPixelsBytes(surface->type, surface->rect));
}

PrStatus prGpuJobLayOut(PrGpu *gpu, const PrJob *job, PrGpuJob *laid_out, PrError *error) {
    const PrPassList *list = job->list;
    PrGpuFlight *flight = &gpu->flights[job->flight];
    prArenaReset(&flight->arena);
    *laid_out = (PrGpuJob){
        gpu,
        flight,
        job,
        list,
        .surfaces = prArenaNew(&flight->arena, PrGpuSurface, list->surface_count),
        .rects = prArenaNew(&flight->arena, PrRect, list->surface_count),
        .staged = prArenaNew(&flight->arena, PrPixels, list->surface_count),
        .fills = prArenaNew(&flight->arena, PrGpuWork, list->surface_count),
        .planes = prArenaNew(&flight->arena, PrGpuWork, list->plane_count),
    };
    if (!laid_out->surfaces || !laid_out->rects || !laid_out->staged || !laid_out->fills || !laid_out->planes)
        return prOutOfMemory(error);
    PR_TRY(prConstantsLayOut(&flight->constants, list, PR_MAX(gpu->info->uniform_alignment, 16),
                             &flight->arena, error));
    laid_out->upload_bytes = flight->constants.bytes;
    for (size_t i = 0; i < list->surface_count; i++)
        describeSurface(laid_out, i);
    for (size_t i = 0; i < list->pass_count; i++)
        for (size_t output = 0; output < list->passes[i].output_count; output++)
            addFill(laid_out, i, list->passes[i].outputs[output]);
    for (size_t i = 0; i < list->plane_count; i++) {
        uint64_t bytes = job->target ? 0 : prPixelsBytes(list->planes[i].type, list->planes[i].rect);
        laid_out->planes[i] = (PrGpuWork){laid_out, i, .offset = take(&laid_out->readback_bytes, bytes)};
    }
    return PR_OK;
}

static PrBufferHandle importBuffer(PrFrameGraph *graph, const char *name, PrRhiBuffer *buffer,
                                   uint64_t size) {
    return prFrameGraphImportBuffer(graph, name,
                                    &(PrBufferImport){buffer, .size = buffer ? 0 : PR_MAX(size, 1)});
}

static PrTextureHandle importRetained(const PrGpuJob *job, PrFrameGraph *graph, const char *name,
                                      size_t surface) {
    PrGpuRetained *retained = job->list->surfaces[surface].retained->storage;
    if (graph == job->flight->planner)
        return prFrameGraphImportTexture(graph, name,
                                         &(PrTextureImport){.desc = job->surfaces[surface].desc});
    return prFrameGraphImportTexture(graph, name, &(PrTextureImport){retained->texture, &retained->access});
}

static void declareResources(PrGpuJob *job, PrFrameGraph *graph) {
    const PrPassList *list = job->list;
    const PrGpuFlight *flight = job->flight;
    bool planning = graph == flight->planner;
    PrRhiBuffer *uploaded = flight->arrived ? flight->arrived : flight->upload;
    job->uploaded = importBuffer(graph, "upload", planning ? NULL : uploaded, job->upload_bytes);
    const PrTarget *target = planning ? NULL : job->job->target;
    if (target)
        job->results =
            prFrameGraphImportTexture(graph, "target", &(PrTextureImport){target->texture, target->access});
    else
        job->results =
            importBuffer(graph, "readback", planning ? NULL : flight->readback, job->readback_bytes);
    prFrameGraphExport(graph, job->results, target ? PR_ACCESS_SAMPLED : PR_ACCESS_HOST_READ);

    for (size_t i = 0; i < list->surface_count; i++)
        job->surfaces[i].handle = (PrTextureHandle){0};
    for (const PrGpuWork *work = job->fills; work < job->fills + job->fill_count; work++) {
        const PrSurface *surface = &list->surfaces[work->surface];
        PrGpuSurface *output = &job->surfaces[work->surface];
        if (surface->retained) {
            output->handle = importRetained(job, graph, surface->name, work->surface);
            prFrameGraphExport(graph, output->handle, PR_ACCESS_NONE);
        } else {
            output->handle = prFrameGraphCreateTexture(graph, surface->name, &output->desc);
        }
    }
    for (size_t i = 0; i < list->surface_count; i++)
        if (!job->surfaces[i].handle.generation)
            job->surfaces[i].handle = importRetained(job, graph, list->surfaces[i].name, i);
}

static void declareFill(PrGpuJob *job, PrFrameGraph *graph, PrGpuWork *work) {
    const PrPass *pass = &job->list->passes[work->index];
    PrPassDesc desc = {job->list->surfaces[work->surface].name, .user = work};
    PrAccess writing = PR_ACCESS_STORAGE_WRITE;
    desc.record = prGpuRecordPass;
    desc.reads[0] = (PrPassAccess){job->uploaded, PR_ACCESS_UNIFORM | PR_ACCESS_STORAGE_READ};
    if (prPassLoads(pass)) {
        desc.record = prGpuRecordUpload;
        desc.reads[0].access = PR_ACCESS_COPY_SOURCE;
        writing = PR_ACCESS_COPY_DESTINATION;
    } else if (work->shader.draws) {
        PrRect rect = job->rects[work->surface];
        desc.area = prRectMove(rect, -rect.x0, -rect.y0);
        writing = PR_ACCESS_COLOR_ATTACHMENT;
    }
    for (size_t i = 0; i < pass->input_count; i++)
        desc.reads[i + 1] = (PrPassAccess){job->surfaces[pass->inputs[i]].handle, PR_ACCESS_SAMPLED};
    desc.writes[0] = (PrPassAccess){job->surfaces[work->surface].handle, writing, .discard = true};
    prFrameGraphAddPass(graph, &desc);
}

void prGpuDeclare(PrGpuJob *job, PrFrameGraph *graph) {
    const PrPassList *list = job->list;
    prFrameGraphReset(graph);
    declareResources(job, graph);
    for (size_t i = 0; i < job->fill_count; i++)
        declareFill(job, graph, &job->fills[i]);
    for (size_t i = 0; i < list->plane_count; i++) {
        if (list->results[i] == PR_NO_SURFACE)
            continue;
        char name[32];
        snprintf(name, sizeof name, "download %zu", i);
        prFrameGraphAddPass(graph,
                            &(PrPassDesc){
                                .name = name,
                                .reads = {{job->surfaces[list->results[i]].handle, PR_ACCESS_COPY_SOURCE}},
                                .writes = {{job->results, PR_ACCESS_COPY_DESTINATION}},
                                .record = prGpuRecordPlane,
                                .user = &job->planes[i],
                            });
    }
}
