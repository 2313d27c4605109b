/* Evaluates pictures into textures. */
#include "picture.h"

#include <stdlib.h>
#include <string.h>

#include "../failure.h"

typedef struct Call {
    Picture *picture;
    Painter *painter;
    const Scene *scene;
} Call;

static void noteFile(void *user, const char *path) {
    watchAdd(&((Call *)user)->picture->files, path);
}

/* When memory runs out, the node goes without a time. */
static void addTime(Picture *picture, const char *name, double milliseconds) {
    size_t length = strcspn(name, ".");
    for (NodeTime *time = picture->times; time < picture->times + picture->time_count; time++) {
        if (strncmp(time->name, name, length) == 0 && !time->name[length]) {
            time->milliseconds += milliseconds;
            return;
        }
    }
    NodeTime *times = length ? reallocarray(picture->times, picture->time_count + 1, sizeof *times) : NULL;
    if (!times)
        return;
    picture->times = times;
    times[picture->time_count] = (NodeTime){strndup(name, length), milliseconds};
    picture->time_count += times[picture->time_count].name != NULL;
}

static int byName(const void *a, const void *b) {
    return strcmp(((const NodeTime *)a)->name, ((const NodeTime *)b)->name);
}

/* Nodes that were fused share their pass's time evenly. */
static void notePass(void *user, const PrNode *const *nodes, size_t count, double milliseconds) {
    for (size_t i = 0; i < count; i++)
        addTime(((Call *)user)->picture, prNodeName(nodes[i]), milliseconds / (double)count);
}

static void forgetRun(Picture *picture) {
    watchClear(&picture->files);
    while (picture->time_count)
        free(picture->times[--picture->time_count].name);
    free(picture->times);
    picture->times = NULL;
}

static bool isCanceled(void *user) {
    const Painter *painter = ((Call *)user)->painter;
    return painter->canceled(painter->user);
}

static PrStatus copyUp(PrRhiDevice *device, PrRhiBuffer *staging, PrFrame *frame, PrError *error) {
    PrRhiCommandList *commands;
    TRY(prRhiFlushBuffer(staging, error));
    TRY(prRhiBeginCommands(device, PR_RHI_QUEUE_MAIN, &commands, error));
    prRhiCmdBarriers(commands,
                     &(PrRhiBarrier){frame->texture, NULL, frame->access, PR_ACCESS_COPY_DESTINATION}, 1);
    prRhiCmdCopyBufferToTexture(commands, &(PrRhiBufferRegion){staging},
                                &(PrRhiTextureRegion){frame->texture});
    prRhiCmdBarriers(commands,
                     &(PrRhiBarrier){frame->texture, NULL, PR_ACCESS_COPY_DESTINATION, PR_ACCESS_SAMPLED}, 1);
    frame->access = PR_ACCESS_SAMPLED;
    return prRhiQueueSubmit(commands, NULL, NULL, error);
}

static PrStatus upload(PrRhiDevice *device, const PrFrame *from, PrFrame *to, PrError *error) {
    PrRect rect = from->pixels.rect;
    PrTextureDesc desc = {from->pixels.type == PR_SAMPLE_HALF ? PR_FORMAT_RGBA16F : PR_FORMAT_RGBA32F,
                          (uint32_t)(rect.x1 - rect.x0), (uint32_t)(rect.y1 - rect.y0)};
    const PrTextureDesc *current = to->texture ? prRhiTextureDesc(to->texture) : NULL;
    if (current && (current->width != desc.width || current->height != desc.height))
        prFrameRelease(to);
    *to = (PrFrame){{NULL, from->pixels.type, rect},
                    from->data_window,
                    from->display_window,
                    from->pixel_aspect,
                    to->texture,
                    to->access};
    if (!from->pixels.data)
        return PR_OK;
    if (!to->texture)
        TRY(prRhiCreateTexture(device, &desc, NULL, &to->texture, error));
    PrRhiBuffer *staging;
    PrBufferDesc bytes = {prTextureDescBytes(&desc), PR_MEMORY_UPLOAD};
    TRY(prRhiCreateBuffer(device, &bytes, NULL, &staging, error));
    memcpy(prRhiBufferData(staging), from->pixels.data, bytes.size);
    PrStatus status = copyUp(device, staging, to, error);
    prRhiDestroyBuffer(staging);
    return status;
}

/* A paused frame retains the result of every pass, so that a change evaluates only what is downstream of it.
 */
static PrStatus evaluate(Call *call, const PrNode *node, PrSampleType type, PrFrame *frame, PrError *error) {
    Painter *painter = call->painter;
    PrEvaluateDesc desc = {node,
                           call->picture->frame,
                           type,
                           .on_device = painter->on_device,
                           .keep_all = call->picture->has_linear,
                           .reads = noteFile,
                           .ran = notePass,
                           .canceled = isCanceled,
                           .user = call};
    if (painter->on_device)
        return prGraphEvaluate(painter->renderer, call->scene->graph, &desc, frame, error);
    TRY(prGraphEvaluate(painter->renderer, call->scene->graph, &desc, &painter->in_memory, error));
    return upload(painter->device, &painter->in_memory, frame, error);
}

static PrStatus plotScope(Call *call, PrError *error) {
    Painter *painter = call->painter;
    PrRect shown = call->picture->encoded[0].display_window;
    PrEvaluateDesc desc = {call->scene->encoded[0],
                           call->picture->frame,
                           PR_SAMPLE_UINT8,
                           &shown,
                           .keep_all = call->picture->has_linear,
                           .canceled = isCanceled,
                           .user = call};
    TRY(prGraphEvaluate(painter->renderer, call->scene->graph, &desc, &painter->codes, error));
    PrFrame plot = {
        {calloc(SCOPE_SIZE, sizeof(float[SCOPE_SIZE][4])), .rect = {0, 0, SCOPE_SIZE, SCOPE_SIZE}}};
    if (!plot.pixels.data)
        return outOfMemory(error);
    scopePlot(call->scene->scope, &painter->codes.pixels, plot.pixels.data);
    PrStatus status = upload(painter->device, &plot, &call->picture->plot, error);
    free(plot.pixels.data);
    return status;
}

static PrStatus evaluateSides(Call *call, PrError *error) {
    Picture *picture = call->picture;
    for (int side = 0; side < picture->sides; side++) {
        if (picture->has_linear)
            TRY(evaluate(call, call->scene->linear[side], PR_SAMPLE_FLOAT, &picture->linear[side], error));
        TRY(evaluate(call, call->scene->encoded[side], PR_SAMPLE_HALF, &picture->encoded[side], error));
    }
    return call->scene->scope ? plotScope(call, error) : PR_OK;
}

void picturePaint(Picture *picture, Painter *painter, const Scene *scene) {
    picture->sides = scene->nodes[1] ? 2 : 1;
    for (int side = 0; side < SIDES; side++) {
        if (side >= picture->sides)
            prFrameRelease(&picture->encoded[side]);
        if (side >= picture->sides || !picture->has_linear)
            prFrameRelease(&picture->linear[side]);
    }
    if (!scene->scope)
        prFrameRelease(&picture->plot);
    forgetRun(picture);
    picture->failure.status = evaluateSides(&(Call){picture, painter, scene}, &picture->failure);
    if (picture->times)
        qsort(picture->times, picture->time_count, sizeof *picture->times, byName);
}

static uint64_t frameBytes(const PrFrame *frame) {
    return frame->texture ? prTextureDescBytes(prRhiTextureDesc(frame->texture)) : 0;
}

uint64_t pictureBytes(const Picture *picture) {
    uint64_t bytes = frameBytes(&picture->plot);
    for (int side = 0; side < SIDES; side++)
        bytes += frameBytes(&picture->encoded[side]) + frameBytes(&picture->linear[side]);
    return bytes;
}

void pictureRelease(Picture *picture) {
    for (int side = 0; side < SIDES; side++) {
        prFrameRelease(&picture->encoded[side]);
        prFrameRelease(&picture->linear[side]);
    }
    prFrameRelease(&picture->plot);
    forgetRun(picture);
    picture->generation = 0;
}

PrStatus frameReadPixel(PrRhiDevice *device, const PrFrame *frame, int32_t x, int32_t y, PrRhiBuffer *buffer,
                        uint64_t *serial, PrError *error) {
    PrRect rect = frame->pixels.rect;
    *serial = 0;
    if (x < rect.x0 || x >= rect.x1 || y < rect.y0 || y >= rect.y1)
        return PR_OK;
    PrRhiTextureRegion texel = {frame->texture, {x - rect.x0, y - rect.y0, x - rect.x0 + 1, y - rect.y0 + 1}};
    PrRhiBarrier before[] = {{frame->texture, NULL, PR_ACCESS_SAMPLED, PR_ACCESS_COPY_SOURCE},
                             {NULL, buffer, PR_ACCESS_COPY_DESTINATION, PR_ACCESS_COPY_DESTINATION}};
    PrRhiBarrier after[] = {{frame->texture, NULL, PR_ACCESS_COPY_SOURCE, PR_ACCESS_SAMPLED},
                            {NULL, buffer, PR_ACCESS_COPY_DESTINATION, PR_ACCESS_HOST_READ}};
    PrRhiCommandList *commands;
    TRY(prRhiBeginCommands(device, PR_RHI_QUEUE_MAIN, &commands, error));
    prRhiCmdBarriers(commands, before, 2);
    prRhiCmdCopyTextureToBuffer(commands, &texel, &(PrRhiBufferRegion){buffer});
    prRhiCmdBarriers(commands, after, 2);
    return prRhiQueueSubmit(commands, NULL, serial, error);
}
