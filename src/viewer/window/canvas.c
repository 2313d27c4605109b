/* The canvas's side of the device: its pipelines, frames in flight and swapchain. */
#include "canvas.h"

#include <string.h>

#include "../failure.h"
#include "viewerShader.h"

PrStatus canvasOpen(Canvas *canvas, PrRhiDevice *device, const PrRhiSwapchainDesc *window, PrError *error) {
    static const PrRhiBinding bindings[] = {
        {DRAW_BINDING_VERTICES, PR_RHI_DESCRIPTOR_STORAGE_BUFFER},
        {DRAW_BINDING_INDICES, PR_RHI_DESCRIPTOR_STORAGE_BUFFER},
        {DRAW_BINDING_TEXTURES, PR_RHI_DESCRIPTOR_SAMPLED_TEXTURE, 2},
    };
    *canvas = (Canvas){.device = device};
    TRY(prRhiCreateSwapchain(device, window, &canvas->swapchain, error));
    TRY(prRhiCreateDescriptorSetLayout(device, bindings, 3, &canvas->set_layout, error));
    PrRhiPipelineLayoutDesc layout = {{canvas->set_layout}, sizeof(struct DrawConstants)};
    TRY(prRhiCreatePipelineLayout(device, &layout, &canvas->layout, error));
    for (CanvasFrame *frame = canvas->frames; frame < canvas->frames + FRAMES_IN_FLIGHT; frame++)
        TRY(prRhiCreateDescriptorPool(device, &frame->descriptors, error));
    return PR_OK;
}

void canvasClose(Canvas *canvas) {
    prRhiDestroySwapchain(canvas->swapchain);
    for (CanvasFrame *frame = canvas->frames; frame < canvas->frames + FRAMES_IN_FLIGHT; frame++) {
        prRhiDestroyBuffer(frame->vertices);
        prRhiDestroyBuffer(frame->indices);
        prRhiDestroyDescriptorPool(frame->descriptors);
    }
    prRhiDestroyTexture(canvas->font);
    prRhiDestroyPipeline(canvas->pipelines[0]);
    prRhiDestroyPipeline(canvas->pipelines[1]);
    prRhiDestroyPipelineLayout(canvas->layout);
    prRhiDestroyDescriptorSetLayout(canvas->set_layout);
}

/* Replaces the buffer if it is too small. */
static PrStatus fill(PrRhiDevice *device, PrRhiBuffer **buffer, const void *bytes, size_t size,
                     PrError *error) {
    if (!*buffer || prRhiBufferDesc(*buffer)->size < size) {
        prRhiDestroyBuffer(*buffer);
        TRY(prRhiCreateBuffer(device, &(PrBufferDesc){2 * size + 4, PR_MEMORY_UPLOAD}, NULL, buffer, error));
    }
    if (size)
        memcpy(prRhiBufferData(*buffer), bytes, size);
    return prRhiFlushBuffer(*buffer, error);
}

static PrStatus copyFont(Canvas *canvas, PrRhiBuffer *staging, PrError *error) {
    PrRhiCommandList *commands;
    PrRhiTexture *font = canvas->font;
    TRY(prRhiBeginCommands(canvas->device, PR_RHI_QUEUE_MAIN, &commands, error));
    prRhiCmdBarriers(commands, &(PrRhiBarrier){font, .after = PR_ACCESS_COPY_DESTINATION}, 1);
    prRhiCmdCopyBufferToTexture(commands, &(PrRhiBufferRegion){staging}, &(PrRhiTextureRegion){font});
    prRhiCmdBarriers(commands, &(PrRhiBarrier){font, NULL, PR_ACCESS_COPY_DESTINATION, PR_ACCESS_SAMPLED}, 1);
    return prRhiQueueSubmit(commands, NULL, NULL, error);
}

PrStatus canvasSetFont(Canvas *canvas, const uint8_t *cover, uint32_t width, uint32_t height,
                       PrError *error) {
    prRhiDestroyTexture(canvas->font);
    TRY(prRhiCreateTexture(canvas->device, &(PrTextureDesc){PR_FORMAT_R8, width, height}, NULL, &canvas->font,
                           error));
    PrRhiBuffer *staging = NULL;
    PrStatus status = fill(canvas->device, &staging, cover, (size_t)width * height, error);
    if (status == PR_OK)
        status = copyFont(canvas, staging, error);
    prRhiDestroyBuffer(staging);
    return status;
}

static PrStatus createShader(PrRhiDevice *device, const char *name, PrRhiShader **shader, PrError *error) {
    size_t size = 0;
    const uint32_t *code = viewerShader(name, &size);
    return prRhiCreateShader(device, code, size, shader, error);
}

/* Only a swapchain's texture tells its format. */
static PrStatus createPipeline(Canvas *canvas, bool picture, PrFormat format, PrError *error) {
    PrRhiShader *vertex = NULL, *fragment = NULL;
    const char *name = picture ? "viewer_picture.frag" : "viewer_mesh.frag";
    PrStatus status = createShader(canvas->device, "viewer_mesh.vert", &vertex, error);
    if (status == PR_OK)
        status = createShader(canvas->device, name, &fragment, error);
    PrRhiPipelineDesc desc = {name,
                              canvas->layout,
                              .vertex = vertex,
                              .fragment = fragment,
                              .color_formats = {format},
                              .blend = PR_RHI_BLEND_OVER};
    if (status == PR_OK)
        status = prRhiCreatePipeline(canvas->device, &desc, &canvas->pipelines[picture], error);
    prRhiDestroyShader(vertex);
    prRhiDestroyShader(fragment);
    return status;
}

/* The font stands in for a texture that is not given. */
static PrStatus describe(const Canvas *canvas, const CanvasFrame *frame, PrRhiTexture *const textures[2],
                         PrRhiDescriptorSet **set, PrError *error) {
    PrRhiDescriptor descriptors[] = {{DRAW_BINDING_VERTICES, .buffer = frame->vertices},
                                     {DRAW_BINDING_INDICES, .buffer = frame->indices},
                                     {DRAW_BINDING_TEXTURES, 0, textures[0] ? textures[0] : canvas->font},
                                     {DRAW_BINDING_TEXTURES, 1, textures[1] ? textures[1] : canvas->font}};
    TRY(prRhiAllocateDescriptorSet(frame->descriptors, canvas->set_layout, set, error));
    return prRhiUpdateDescriptorSet(*set, descriptors, 4, error);
}

static PrStatus record(const Canvas *canvas, const CanvasFrame *frame, PrRhiTexture *target,
                       const CanvasMesh *mesh, PrRhiCommandList *commands, PrError *error) {
    PrRhiRenderingDesc rendering = {{{target, .load = PR_RHI_LOAD_CLEAR}}};
    memcpy(rendering.colors[0].clear, mesh->background, sizeof mesh->background);
    PrRhiDescriptorSet *plain;
    TRY(describe(canvas, frame, (PrRhiTexture *[2]){0}, &plain, error));
    prRhiCmdBarriers(commands, &(PrRhiBarrier){target, .after = PR_ACCESS_COLOR_ATTACHMENT}, 1);
    prRhiCmdBeginRendering(commands, &rendering);
    for (const CanvasDraw *draw = mesh->draws; draw < mesh->draws + mesh->draw_count; draw++) {
        PrRhiDescriptorSet *set = plain;
        if (draw->picture)
            TRY(describe(canvas, frame, draw->textures, &set, error));
        if (draw == mesh->draws || draw->picture || draw[-1].picture) {
            prRhiCmdBindPipeline(commands, canvas->pipelines[draw->picture]);
            prRhiCmdBindDescriptorSets(commands, 0, &set, 1);
        }
        struct DrawConstants constants = draw->constants;
        constants.sizes[0] = (float)prRhiTextureDesc(target)->width;
        constants.sizes[1] = (float)prRhiTextureDesc(target)->height;
        prRhiCmdPushConstants(commands, &constants, sizeof constants);
        prRhiCmdDraw(commands, draw->index_count, 1);
    }
    prRhiCmdEndRendering(commands);
    prRhiCmdBarriers(commands, &(PrRhiBarrier){target, NULL, PR_ACCESS_COLOR_ATTACHMENT, PR_ACCESS_PRESENT},
                     1);
    return PR_OK;
}

PrStatus canvasShow(Canvas *canvas, uint32_t width, uint32_t height, const CanvasMesh *mesh, PrError *error) {
    PrRhiDevice *device = canvas->device;
    PrRhiTexture *target;
    TRY(prRhiAcquireTexture(canvas->swapchain, width, height, &target, error));
    if (!target)
        return PR_OK;
    for (int picture = 0; picture < 2; picture++)
        if (!canvas->pipelines[picture])
            TRY(createPipeline(canvas, picture, prRhiTextureDesc(target)->format, error));
    CanvasFrame *frame = &canvas->frames[canvas->frame_count++ % FRAMES_IN_FLIGHT];
    TRY(prRhiWait(device, PR_RHI_QUEUE_MAIN, frame->serial, error));
    prRhiResetDescriptorPool(frame->descriptors);
    TRY(fill(device, &frame->vertices, mesh->vertices, mesh->vertex_count * DRAW_VERTEX_WORDS * 4, error));
    TRY(fill(device, &frame->indices, mesh->indices, mesh->index_count * sizeof *mesh->indices, error));
    PrRhiCommandList *commands;
    TRY(prRhiBeginCommands(device, PR_RHI_QUEUE_MAIN, &commands, error));
    PrStatus status = record(canvas, frame, target, mesh, commands, error);
    if (status != PR_OK) {
        prRhiDiscardCommands(commands);
        return status;
    }
    return prRhiQueueSubmit(commands, &(PrRhiSubmitDesc){.present = canvas->swapchain}, &frame->serial,
                            error);
}
