/* Turns a schedule into the resources and passes of a frame graph. */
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
    return op && op->kind == PR_OP_SOURCE && op->source.block_format &&
           (prRhiFormatUsage(gpu->base.device, op->source.block_format) & needed) == needed &&
           PR_MAX(prRectWidth(op->window), prRectHeight(op->window)) < gpu->base.max_extent - EXTENT_STEP;
}

static uint32_t extentFor(const PrGpu *gpu, int32_t pixels, uint32_t step) {
    return (uint32_t)PR_MIN(prRoundUp((uint64_t)pixels, step), (uint64_t)gpu->base.max_extent);
}

static void describeSurface(PrGpuJob *job, size_t index) {
    const PrGpu *gpu = job->gpu;
    const PrSurface *surface = &job->schedule->surfaces[index];
    PrGpuSurface *described = &job->surfaces[index];
    described->blocks = surface->loaded && takesBlocks(gpu, surface->op);
    PrRect rect = job->rects[index] = described->blocks ? surface->op->window : surface->rect;
    PrFormat format = described->blocks ? surface->op->source.block_format : prTextureFormat(surface->type);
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

PrStatus prGpuJobLayOut(PrGpu *gpu, const PrJob *job, PrGpuJob *laid_out, PrError *error) {
    const PrSchedule *schedule = job->schedule;
    PrGpuLane *lane = &gpu->lanes[job->lane];
    prArenaReset(&lane->arena);
    *laid_out = (PrGpuJob){
        gpu,
        lane,
        job,
        schedule,
        .surfaces = prArenaNew(&lane->arena, PrGpuSurface, schedule->surface_count),
        .rects = prArenaNew(&lane->arena, PrRect, schedule->surface_count),
        .passes = prArenaNew(&lane->arena, PrGpuWork, schedule->pass_count),
        .planes = prArenaNew(&lane->arena, PrGpuWork, schedule->plane_count),
    };
    if (!laid_out->surfaces || !laid_out->rects || !laid_out->passes || !laid_out->planes)
        return prOutOfMemory(error);
    PR_TRY(prConstantsLayOut(&lane->constants, schedule, PR_MAX(gpu->info->uniform_alignment, 16),
                             &lane->arena, error));
    laid_out->upload_bytes = lane->constants.bytes;
    for (size_t i = 0; i < schedule->surface_count; i++)
        describeSurface(laid_out, i);
    for (size_t i = 0; i < schedule->pass_count; i++) {
        const PrPass *pass = &schedule->passes[i];
        const PrSurface *output = &schedule->surfaces[pass->output];
        PrGpuWork *work = &laid_out->passes[i];
        *work = (PrGpuWork){laid_out, i};
        if (!prPassLoads(pass))
            work->shader = prChooseShader(schedule, pass, gpu->fragment);
        else if (laid_out->surfaces[pass->output].blocks)
            work->offset = take(&laid_out->upload_bytes, pass->head->source.block_bytes);
        else
            work->offset = take(&laid_out->upload_bytes, prPixelsBytes(output->type, output->rect));
    }
    for (size_t i = 0; i < schedule->plane_count; i++) {
        uint64_t bytes = job->target ? 0 : prPixelsBytes(schedule->planes[i].type, schedule->planes[i].rect);
        laid_out->planes[i] = (PrGpuWork){laid_out, i, take(&laid_out->readback_bytes, bytes)};
    }
    return PR_OK;
}

static PrBufferHandle importBuffer(PrFrameGraph *graph, const char *name, PrRhiBuffer *buffer,
                                   uint64_t size) {
    return prFrameGraphImportBuffer(graph, name,
                                    &(PrBufferImport){buffer, .size = buffer ? 0 : PR_MAX(size, 1)});
}

static PrTextureHandle importKept(const PrGpuJob *job, PrFrameGraph *graph, const char *name,
                                  size_t surface) {
    PrGpuKept *kept = job->schedule->surfaces[surface].kept->storage;
    if (graph == job->lane->planner)
        return prFrameGraphImportTexture(graph, name,
                                         &(PrTextureImport){.desc = job->surfaces[surface].desc});
    return prFrameGraphImportTexture(graph, name, &(PrTextureImport){kept->texture, &kept->access});
}

static void declareResources(PrGpuJob *job, PrFrameGraph *graph) {
    const PrSchedule *schedule = job->schedule;
    const PrGpuLane *lane = job->lane;
    bool planning = graph == lane->planner;
    PrRhiBuffer *uploaded = lane->arrived ? lane->arrived : lane->upload;
    job->uploaded = importBuffer(graph, "upload", planning ? NULL : uploaded, job->upload_bytes);
    const PrTarget *target = planning ? NULL : job->job->target;
    if (target)
        job->results =
            prFrameGraphImportTexture(graph, "target", &(PrTextureImport){target->texture, target->access});
    else
        job->results = importBuffer(graph, "readback", planning ? NULL : lane->readback, job->readback_bytes);
    prFrameGraphExport(graph, job->results, target ? PR_ACCESS_SAMPLED : PR_ACCESS_HOST_READ);

    for (size_t i = 0; i < schedule->surface_count; i++)
        job->surfaces[i].handle = (PrTextureHandle){0};
    for (const PrPass *pass = schedule->passes; pass < schedule->passes + schedule->pass_count; pass++) {
        PrGpuSurface *output = &job->surfaces[pass->output];
        if (schedule->surfaces[pass->output].kept) {
            output->handle = importKept(job, graph, pass->name, pass->output);
            prFrameGraphExport(graph, output->handle, PR_ACCESS_NONE);
        } else {
            output->handle = prFrameGraphCreateTexture(graph, pass->name, &output->desc);
        }
    }
    for (size_t i = 0; i < schedule->surface_count; i++)
        if (!job->surfaces[i].handle.generation)
            job->surfaces[i].handle = importKept(job, graph, schedule->surfaces[i].op->node->name, i);
}

static void declarePass(PrGpuJob *job, PrFrameGraph *graph, size_t index) {
    const PrPass *pass = &job->schedule->passes[index];
    PrPassDesc desc = {pass->name, .user = &job->passes[index]};
    PrAccess writing = PR_ACCESS_STORAGE_WRITE;
    desc.record = prGpuRecordPass;
    desc.reads[0] = (PrPassAccess){job->uploaded, PR_ACCESS_UNIFORM | PR_ACCESS_STORAGE_READ};
    if (prPassLoads(pass)) {
        desc.record = prGpuRecordUpload;
        desc.reads[0].access = PR_ACCESS_COPY_SOURCE;
        writing = PR_ACCESS_COPY_DESTINATION;
    } else if (job->passes[index].shader.draws) {
        PrRect rect = job->rects[pass->output];
        desc.area = prRectMove(rect, -rect.x0, -rect.y0);
        writing = PR_ACCESS_COLOR_ATTACHMENT;
    }
    for (size_t i = 0; i < pass->input_count; i++)
        desc.reads[i + 1] = (PrPassAccess){job->surfaces[pass->inputs[i]].handle, PR_ACCESS_SAMPLED};
    desc.writes[0] = (PrPassAccess){job->surfaces[pass->output].handle, writing, .discard = true};
    prFrameGraphAddPass(graph, &desc);
}

void prGpuDeclare(PrGpuJob *job, PrFrameGraph *graph) {
    const PrSchedule *schedule = job->schedule;
    prFrameGraphReset(graph);
    declareResources(job, graph);
    for (size_t i = 0; i < schedule->pass_count; i++)
        declarePass(job, graph, i);
    for (size_t i = 0; i < schedule->plane_count; i++) {
        if (schedule->results[i] == PR_NO_SURFACE)
            continue;
        char name[32];
        snprintf(name, sizeof name, "download %zu", i);
        prFrameGraphAddPass(
            graph, &(PrPassDesc){
                       .name = name,
                       .reads = {{job->surfaces[schedule->results[i]].handle, PR_ACCESS_COPY_SOURCE}},
                       .writes = {{job->results, PR_ACCESS_COPY_DESTINATION}},
                       .record = prGpuRecordPlane,
                       .user = &job->planes[i],
                   });
    }
}
