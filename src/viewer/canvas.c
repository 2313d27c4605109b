/* The canvas's side of the device: its pipeline, frames in flight and swapchain. */
#include "canvas.h"

#include <math.h>

#include "failure.h"
#include "viewerShader.h"

static PrStatus createBlank(Canvas *canvas, PrError *error) {
    PrRhiCommandList *commands;
    TRY(prRhiCreateTexture(canvas->device, &(PrTextureDesc){.width = 1}, NULL, &canvas->blank, error));
    TRY(prRhiBeginCommands(canvas->device, PR_RHI_QUEUE_MAIN, &commands, error));
    prRhiCmdBarriers(commands, &(PrRhiBarrier){canvas->blank, .after = PR_ACCESS_SAMPLED}, 1);
    return prRhiQueueSubmit(commands, NULL, NULL, error);
}

PrStatus canvasOpen(Canvas *canvas, PrRhiDevice *device, const PrRhiSwapchainDesc *window, float scale,
                    PrError *error) {
    static const PrRhiBinding bindings[] = {
        {QUAD_BINDING_QUADS, PR_RHI_DESCRIPTOR_STORAGE_BUFFER},
        {QUAD_BINDING_GLYPHS, PR_RHI_DESCRIPTOR_STORAGE_BUFFER},
        {QUAD_BINDING_TEXTURES, PR_RHI_DESCRIPTOR_SAMPLED_TEXTURE, QUAD_TEXTURES},
    };
    *canvas = (Canvas){.scale = scale, .device = device};
    TRY(prRhiCreateSwapchain(device, window, &canvas->swapchain, error));
    TRY(prRhiCreateDescriptorSetLayout(device, bindings, 3, &canvas->set_layout, error));
    TRY(prRhiCreatePipelineLayout(device, &(PrRhiPipelineLayoutDesc){{canvas->set_layout}, 2 * sizeof(float)},
                                  &canvas->layout, error));
    for (CanvasFrame *frame = canvas->frames; frame < canvas->frames + FRAMES_IN_FLIGHT; frame++) {
        PrBufferDesc quads = {QUAD_LIMIT * sizeof(struct Quad), PR_MEMORY_UPLOAD};
        TRY(prRhiCreateBuffer(device, &quads, NULL, &frame->quads, error));
        TRY(prRhiCreateDescriptorPool(device, &frame->descriptors, error));
    }
    TRY(createBlank(canvas, error));
    return fontOpen(device, (int)lroundf(FONT_POINTS * scale), &canvas->font, error);
}

void canvasClose(Canvas *canvas) {
    prRhiDestroySwapchain(canvas->swapchain);
    for (CanvasFrame *frame = canvas->frames; frame < canvas->frames + FRAMES_IN_FLIGHT; frame++) {
        prRhiDestroyBuffer(frame->quads);
        prRhiDestroyDescriptorPool(frame->descriptors);
    }
    fontClose(canvas->font);
    prRhiDestroyTexture(canvas->blank);
    prRhiDestroyPipeline(canvas->pipeline);
    prRhiDestroyPipelineLayout(canvas->layout);
    prRhiDestroyDescriptorSetLayout(canvas->set_layout);
}

static PrStatus createShader(PrRhiDevice *device, const char *name, PrRhiShader **shader, PrError *error) {
    size_t size = 0;
    const uint32_t *code = viewerShader(name, &size);
    return prRhiCreateShader(device, code, size, shader, error);
}

/* Only a swapchain's texture tells its format. */
static PrStatus createPipeline(Canvas *canvas, PrFormat format, PrError *error) {
    PrRhiShader *vertex = NULL, *fragment = NULL;
    PrStatus status = createShader(canvas->device, "viewer_quad.vert", &vertex, error);
    if (status == PR_OK)
        status = createShader(canvas->device, "viewer_quad.frag", &fragment, error);
    PrRhiPipelineDesc desc = {"viewer",
                              canvas->layout,
                              .vertex = vertex,
                              .fragment = fragment,
                              .color_formats = {format},
                              .blend = PR_RHI_BLEND_OVER};
    if (status == PR_OK)
        status = prRhiCreatePipeline(canvas->device, &desc, &canvas->pipeline, error);
    prRhiDestroyShader(vertex);
    prRhiDestroyShader(fragment);
    return status;
}

PrStatus canvasBegin(Canvas *canvas, uint32_t width, uint32_t height, PrError *error) {
    TRY(prRhiAcquireTexture(canvas->swapchain, width, height, &canvas->target, error));
    if (!canvas->target)
        return PR_OK;
    const PrTextureDesc *target = prRhiTextureDesc(canvas->target);
    if (!canvas->pipeline)
        TRY(createPipeline(canvas, target->format, error));
    CanvasFrame *frame = &canvas->frames[canvas->frame_count % FRAMES_IN_FLIGHT];
    TRY(prRhiWait(canvas->device, PR_RHI_QUEUE_MAIN, frame->serial, error));
    prRhiResetDescriptorPool(frame->descriptors);
    canvas->clip = canvas->bounds =
        (Box){0, 0, (float)target->width / canvas->scale, (float)target->height / canvas->scale};
    canvas->quad_count = 0;
    for (int i = 0; i < QUAD_TEXTURES; i++)
        canvas->textures[i] = canvas->blank;
    return PR_OK;
}

static PrStatus describe(const Canvas *canvas, const CanvasFrame *frame, PrRhiDescriptorSet **set,
                         PrError *error) {
    PrRhiDescriptor descriptors[2 + QUAD_TEXTURES] = {
        {QUAD_BINDING_QUADS, .buffer = frame->quads},
        {QUAD_BINDING_GLYPHS, .buffer = fontBuffer(canvas->font)}};
    for (uint32_t i = 0; i < QUAD_TEXTURES; i++)
        descriptors[2 + i] = (PrRhiDescriptor){QUAD_BINDING_TEXTURES, i, canvas->textures[i]};
    TRY(prRhiFlushBuffer(frame->quads, error));
    TRY(prRhiFlushBuffer(fontBuffer(canvas->font), error));
    TRY(prRhiAllocateDescriptorSet(frame->descriptors, canvas->set_layout, set, error));
    return prRhiUpdateDescriptorSet(*set, descriptors, 2 + QUAD_TEXTURES, error);
}

PrStatus canvasShow(Canvas *canvas, uint32_t background, PrError *error) {
    CanvasFrame *frame = &canvas->frames[canvas->frame_count++ % FRAMES_IN_FLIGHT];
    const PrTextureDesc *target = prRhiTextureDesc(canvas->target);
    PrRhiRenderingDesc rendering = {{{canvas->target, .load = PR_RHI_LOAD_CLEAR}}};
    for (int i = 0; i < 4; i++)
        rendering.colors[0].clear[i] = (float)(background >> (24 - 8 * i) & 255) / 255;
    PrRhiDescriptorSet *set;
    PrRhiCommandList *commands;
    TRY(describe(canvas, frame, &set, error));
    TRY(prRhiBeginCommands(canvas->device, PR_RHI_QUEUE_MAIN, &commands, error));
    prRhiCmdBarriers(commands, &(PrRhiBarrier){canvas->target, .after = PR_ACCESS_COLOR_ATTACHMENT}, 1);
    prRhiCmdBeginRendering(commands, &rendering);
    prRhiCmdBindPipeline(commands, canvas->pipeline);
    prRhiCmdBindDescriptorSets(commands, 0, &set, 1);
    prRhiCmdPushConstants(commands, (float[]){(float)target->width, (float)target->height},
                          2 * sizeof(float));
    prRhiCmdDraw(commands, 6 * canvas->quad_count, 1);
    prRhiCmdEndRendering(commands);
    prRhiCmdBarriers(
        commands,
        &(PrRhiBarrier){canvas->target, .before = PR_ACCESS_COLOR_ATTACHMENT, .after = PR_ACCESS_PRESENT}, 1);
    return prRhiQueueSubmit(commands, &(PrRhiSubmitDesc){.present = canvas->swapchain}, &frame->serial,
                            error);
}
