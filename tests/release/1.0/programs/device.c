/* A program of release 1.0 that uses what both libraries offer on a Vulkan device. It runs in its own folder,
 * where its shaders are. */
#include <prism/pr_frame_graph.h>
#include <prism/pr_rhi_vulkan.h>

#include "guard.h"

enum {
    ANY_USE = PR_USAGE_SAMPLED | PR_USAGE_STORAGE | PR_USAGE_COLOR_ATTACHMENT | PR_USAGE_COPY_SOURCE |
              PR_USAGE_COPY_DESTINATION,
};

static PrRhiDevice *device;
static PrTextureDesc *square; /* of every texture here: 2x2 floats */
static PrRhiBuffer *readback;

static void printMessage(void *user, PrLogLevel level, const char *message) {
    (void)user, (void)level;
    fprintf(stderr, "%s\n", message);
}

static PrRhiTexture *createTexture(void) {
    PrRhiTexture *texture;
    OK(prRhiCreateTexture(device, square, GUARDED(PrRhiPlace, 0), &texture, error));
    prRhiNameTexture(texture, "square");
    return texture;
}

static PrRhiShader *loadShader(const char *path) {
    static uint32_t code[4096];
    FILE *file = fopen(path, "rb");
    EXPECT(file != NULL);
    size_t size = fread(code, 1, sizeof code, file);
    fclose(file);
    PrRhiShader *shader;
    OK(prRhiCreateShader(device, code, size, &shader, error));
    return shader;
}

static PrRhiCommandList *begin(void) {
    PrRhiCommandList *list;
    OK(prRhiBeginCommands(device, PR_RHI_QUEUE_MAIN, &list, error));
    return list;
}

static void barrier(PrRhiCommandList *list, PrRhiTexture *texture, PrAccess before, PrAccess after) {
    prRhiCmdBarriers(list, GUARDED(PrRhiBarrier, texture, NULL, before, after), 1);
}

/* The red of the last pixel in `readback`, once that submission is done. */
static float redAfter(uint64_t serial) {
    OK(prRhiWait(device, PR_RHI_QUEUE_MAIN, serial, error));
    EXPECT(prRhiCompletedSerial(device, PR_RHI_QUEUE_MAIN) >= serial);
    OK(prRhiInvalidateBuffer(readback, error));
    return ((const float *)prRhiBufferData(readback))[12];
}

/* Submits the list, and gives the red that it leaves in the texture. */
static float finish(PrRhiCommandList *list, PrRhiTexture *texture, PrAccess access) {
    PrAccess copied = PR_ACCESS_COPY_DESTINATION;
    prRhiCmdBarriers(list,
                     GUARDED_ARRAY(PrRhiBarrier, {texture, NULL, access, PR_ACCESS_COPY_SOURCE},
                                   {NULL, readback, copied, copied}),
                     2);
    prRhiCmdCopyTextureToBuffer(list, GUARDED(PrRhiTextureRegion, texture),
                                GUARDED(PrRhiBufferRegion, readback));
    prRhiCmdBarriers(list, GUARDED(PrRhiBarrier, NULL, readback, copied, PR_ACCESS_HOST_READ), 1);
    uint64_t serial;
    OK(prRhiQueueSubmit(list, GUARDED(PrRhiSubmitDesc, 0), &serial, error));
    EXPECT(serial == prRhiSubmittedSerial(device, PR_RHI_QUEUE_MAIN));
    return redAfter(serial);
}

static void memory(void) {
    PrRhiMemoryNeeds *needs = GUARDED(PrRhiMemoryNeeds, 0);
    OK(prRhiTextureNeeds(device, square, needs, error));
    EXPECT(needs->size >= 64 && needs->alignment && needs->memory_types);
    PrBufferDesc *desc = GUARDED(PrBufferDesc, 256, PR_MEMORY_DEVICE);
    OK(prRhiBufferNeeds(device, desc, needs, error));
    PrRhiHeap *heap;
    PrRhiBuffer *placed;
    OK(prRhiCreateHeap(device, needs->size, needs->memory_types, &heap, error));
    OK(prRhiCreateBuffer(device, desc, GUARDED(PrRhiPlace, heap, 0), &placed, error));
    EXPECT(prRhiBufferDesc(placed)->size == 256 && !prRhiBufferData(placed) && prRhiVulkanBuffer(placed));
    EXPECT(prRhiMemoryReport(device).device_bytes >= 256);
    EXPECT(prRhiFormatUsage(device, PR_FORMAT_RGBA8) && prRhiFormatFilters(device, PR_FORMAT_RGBA8));
    prRhiDestroyBuffer(placed);
    prRhiDestroyHeap(heap);
}

static void copies(void) {
    PrRhiBuffer *upload;
    OK(prRhiCreateBuffer(device, GUARDED(PrBufferDesc, 64, PR_MEMORY_UPLOAD), NULL, &upload, error));
    memcpy(prRhiBufferData(upload), (float[16]){[12] = 7}, 64);
    OK(prRhiFlushBuffer(upload, error));
    PrRhiTexture *textures[] = {createTexture(), createTexture(), createTexture()};
    PrRhiTextureRegion *regions[3];
    PrRhiCommandList *list = begin();
    prRhiCmdBeginLabel(list, "copies");
    for (size_t i = 0; i < 3; i++) {
        regions[i] = GUARDED(PrRhiTextureRegion, textures[i], {0, 0, 2, 2});
        barrier(list, textures[i], PR_ACCESS_NONE, PR_ACCESS_COPY_DESTINATION);
    }
    prRhiCmdCopyBufferToTexture(list, GUARDED(PrRhiBufferRegion, upload, 0, 32), regions[0]);
    barrier(list, textures[0], PR_ACCESS_COPY_DESTINATION, PR_ACCESS_COPY_SOURCE);
    prRhiCmdCopyTexture(list, regions[0], regions[1]);
    barrier(list, textures[1], PR_ACCESS_COPY_DESTINATION, PR_ACCESS_COPY_SOURCE);
    prRhiCmdBlit(list, regions[1], regions[2], PR_RHI_FILTER_NEAREST);
    prRhiCmdEndLabel(list);
    EXPECT(finish(list, textures[2], PR_ACCESS_COPY_DESTINATION) == 7);
    for (size_t i = 0; i < 3; i++)
        prRhiDestroyTexture(textures[i]);
    prRhiDestroyBuffer(upload);
}

/* The shaders draw a triangle in one colour. They take the colour, a depth, and a size of which 4 covers all.
 */
static void drawing(void) {
    const float paint[] = {0.25f, 0, 0, 0.5f, 0, 4};
    PrRhiShader *vertex = loadShader("triangle.vert.spv"), *fragment = loadShader("paint.frag.spv");
    PrRhiPipelineLayout *layout;
    PrRhiPipeline *pipeline;
    OK(prRhiCreatePipelineLayout(device, GUARDED(PrRhiPipelineLayoutDesc, .push_constant_size = sizeof paint),
                                 &layout, error));
    PrRhiPipelineDesc *desc = GUARDED(PrRhiPipelineDesc, "paint", layout, .vertex = vertex,
                                      .fragment = fragment, .color_formats = {PR_FORMAT_RGBA32F});
    OK(prRhiCreatePipeline(device, desc, &pipeline, error));
    PrRhiTexture *target = createTexture();
    PrRhiCommandList *list = begin();
    barrier(list, target, PR_ACCESS_NONE, PR_ACCESS_COLOR_ATTACHMENT);
    prRhiCmdBeginRendering(list, GUARDED(PrRhiRenderingDesc, {{target, .load = PR_RHI_LOAD_CLEAR}}));
    prRhiCmdBindPipeline(list, pipeline);
    prRhiCmdPushConstants(list, paint, sizeof paint);
    prRhiCmdDraw(list, 3, 1);
    prRhiCmdEndRendering(list);
    EXPECT(finish(list, target, PR_ACCESS_COLOR_ATTACHMENT) == 0.25f);
    prRhiDestroyTexture(target);
    prRhiDestroyPipeline(pipeline);
    prRhiDestroyPipelineLayout(layout);
    prRhiDestroyShader(vertex);
    prRhiDestroyShader(fragment);
}

/* The shader gives (the sum of two textures) * a push constant * a specialization constant + a uniform. */
static void computing(void) {
    PrRhiBinding *bindings = GUARDED_ARRAY(
        PrRhiBinding, {0, PR_RHI_DESCRIPTOR_SAMPLED_TEXTURE, 2}, {1, PR_RHI_DESCRIPTOR_STORAGE_TEXTURE},
        {2, PR_RHI_DESCRIPTOR_UNIFORM_BUFFER}, {3, PR_RHI_DESCRIPTOR_STORAGE_BUFFER});
    PrRhiDescriptorSetLayout *set_layout;
    PrRhiPipelineLayout *layout;
    PrRhiPipeline *pipeline;
    PrRhiShader *shader = loadShader("scale.comp.spv");
    const uint32_t two = 0x40000000; /* the bits of 2.0f */
    OK(prRhiCreateDescriptorSetLayout(device, bindings, 4, &set_layout, error));
    OK(prRhiCreatePipelineLayout(device, GUARDED(PrRhiPipelineLayoutDesc, {set_layout}, 4), &layout, error));
    OK(prRhiCreatePipeline(device, GUARDED(PrRhiPipelineDesc, "scale", layout, &two, 1, shader), &pipeline,
                           error));

    PrRhiTexture *source = createTexture(), *result = createTexture();
    PrRhiBuffer *bias, *sums;
    PrRhiSampler *sampler;
    PrRhiDescriptorPool *pool;
    PrRhiDescriptorSet *set;
    OK(prRhiCreateBuffer(device, GUARDED(PrBufferDesc, 16), NULL, &bias, error));
    OK(prRhiCreateBuffer(device, GUARDED(PrBufferDesc, 16), NULL, &sums, error));
    OK(prRhiCreateSampler(device, GUARDED(PrRhiSamplerDesc, PR_RHI_FILTER_NEAREST), &sampler, error));
    OK(prRhiCreateDescriptorPool(device, &pool, error));
    OK(prRhiAllocateDescriptorSet(pool, set_layout, &set, error));
    PrRhiDescriptor *descriptors =
        GUARDED_ARRAY(PrRhiDescriptor, {0, 0, source, .sampler = sampler}, {0, 1, source, .sampler = sampler},
                      {1, 0, result}, {2, .buffer = bias}, {3, .buffer = sums});
    OK(prRhiUpdateDescriptorSet(set, descriptors, 5, error));

    PrRhiCommandList *list = begin();
    barrier(list, source, PR_ACCESS_NONE, PR_ACCESS_COPY_DESTINATION);
    prRhiCmdClearTexture(list, source, (float[]){1, 1, 1, 1});
    prRhiCmdFillBuffer(list, bias, two);
    barrier(list, source, PR_ACCESS_COPY_DESTINATION, PR_ACCESS_SAMPLED);
    barrier(list, NULL, PR_ACCESS_COPY_DESTINATION, PR_ACCESS_UNIFORM);
    barrier(list, result, PR_ACCESS_NONE, PR_ACCESS_STORAGE_WRITE);
    prRhiCmdBindPipeline(list, pipeline);
    prRhiCmdBindDescriptorSets(list, 0, &set, 1);
    prRhiCmdPushConstants(list, &(float){3}, 4);
    prRhiCmdDispatch(list, 1, 1, 1);
    EXPECT(finish(list, result, PR_ACCESS_STORAGE_WRITE) == (1 + 1) * 3 * 2 + 2);

    prRhiResetDescriptorPool(pool);
    prRhiDestroyDescriptorPool(pool);
    prRhiDestroySampler(sampler);
    prRhiDestroyBuffer(sums);
    prRhiDestroyBuffer(bias);
    prRhiDestroyTexture(result);
    prRhiDestroyTexture(source);
    prRhiDestroyPipeline(pipeline);
    prRhiDestroyPipelineLayout(layout);
    prRhiDestroyDescriptorSetLayout(set_layout);
    prRhiDestroyShader(shader);
}

static void pools(PrAttachmentPool *attachments) {
    PrRhiTexture *leased;
    OK(prAttachmentPoolLease(attachments, square, NULL, &leased, error));
    EXPECT(prAttachmentPoolReport(attachments).leased == 1 && prRhiTextureDesc(leased)->width == 2);
    OK(prAttachmentPoolReturn(attachments, leased, 0, error));

    PrTexturePool *pool = GUARDED(PrTexturePool, 0);
    PrTextureSlot *slot, *another;
    OK(prTexturePoolInit(pool, GUARDED(PrTexturePoolDesc, device, attachments, 1, 1), error));
    OK(prTexturePoolAcquire(pool, square, NULL, 2, &slot, error));
    EXPECT(slot->texture == leased && slot->readers == 2 && slot->in_use && slot->access == PR_ACCESS_NONE);
    EXPECT(prTexturePoolAcquire(pool, square, NULL, 1, &another, error) == PR_ERROR_LIMIT);
    OK(prTexturePoolRelease(pool, slot, error));
    EXPECT(slot->readers == 1 && prTexturePoolReport(pool).peak_in_use == 1);
    prTexturePoolReset(pool);
    prTexturePoolDestroy(pool);
    prAttachmentPoolTrim(attachments);
    PrAttachmentPoolReport report = prAttachmentPoolReport(attachments);
    EXPECT(report.created == 1 && report.reused == 1 && report.evicted == 1 && report.idle == 0);
}

static PrStatus recordDownload(const PrPassContext *pass, PrError *failure) {
    (void)failure;
    const PrResourceHandle *handles = pass->user;
    EXPECT(same(pass->name, "download") && pass->device == device && pass->graph && pass->descriptors);
    prRhiCmdCopyTextureToBuffer(pass->commands, GUARDED(PrRhiTextureRegion, prPassTexture(pass, handles[0])),
                                GUARDED(PrRhiBufferRegion, prPassBuffer(pass, handles[1])));
    return PR_OK;
}

static void frameGraph(PrAttachmentPool *attachments) {
    PrFrameGraph *graph;
    OK(prFrameGraphCreate(GUARDED(PrFrameGraphDesc, device, attachments, .timing = true), &graph, error));
    PrAccess access = PR_ACCESS_COPY_DESTINATION;
    PrResourceHandle handles[] = {
        prFrameGraphCreateTexture(graph, "square", square),
        prFrameGraphImportBuffer(graph, "readback", GUARDED(PrBufferImport, readback, &access)),
    };
    PrPassAccess clear = {handles[0], PR_ACCESS_COLOR_ATTACHMENT, .clear = true, .clear_value = {5}};
    prFrameGraphAddPass(graph, GUARDED(PrPassDesc, "clear", .writes = {clear}));
    prFrameGraphAddPass(graph, GUARDED(PrPassDesc, "download", {{handles[0], PR_ACCESS_COPY_SOURCE}},
                                       {{handles[1], PR_ACCESS_COPY_DESTINATION}}, .record = recordDownload,
                                       .user = handles));
    prFrameGraphExport(graph, handles[1], PR_ACCESS_HOST_READ);
    uint64_t serial;
    OK(prFrameGraphExecute(graph, GUARDED(PrRhiSubmitDesc, 0), &serial, error));
    EXPECT(redAfter(serial) == 5 && access == PR_ACCESS_HOST_READ);
    EXPECT(prFrameGraphReport(graph).peak_textures == 1);
    if (prRhiDeviceInfo(device)->timestamps) {
        const PrPassTime *times;
        size_t count;
        OK(prFrameGraphTimes(graph, serial, &times, &count, error));
        EXPECT(count == 2 && same(times[1].name, "download") && times[1].pass == 1);
    }
    prFrameGraphTrim(graph);
    prFrameGraphDestroy(graph);
}

/* Hands Prism's own device and image back to it, as an engine would hand over its own. */
static void adopting(void) {
    PrRhiVulkanDevice vulkan = prRhiVulkanDevice(device);
    PrRhiDevice *adopted;
    PrRhiTexture *own = createTexture(), *texture;
    OK(prRhiAdoptDevice(guarded(&vulkan, sizeof vulkan), &adopted, error));
    OK(prRhiAdoptTexture(adopted, prRhiVulkanImage(own), square, &texture, error));
    EXPECT(prRhiVulkanImage(texture) == prRhiVulkanImage(own));
    EXPECT(prRhiVulkanFormat(PR_FORMAT_RGBA32F) == VK_FORMAT_R32G32B32A32_SFLOAT);
    EXPECT(prRhiVulkanLayout(PR_FORMAT_RGBA32F, PR_ACCESS_STORAGE_WRITE) == VK_IMAGE_LAYOUT_GENERAL);
    prRhiDestroyTexture(texture);
    prRhiDestroyDevice(adopted);
    prRhiDestroyTexture(own);
}

int main(void) {
    error = GUARDED(PrError, 0);
    PrRhiDeviceInfo *first = GUARDED(PrRhiDeviceInfo, 0);
    uint32_t count;
    OK(prRhiListDevices(first, 1, &count, error));
    EXPECT(count >= 1 && first->name[0] && first->max_image_size >= 4096);
    OK(prRhiCreateDevice(GUARDED(PrRhiDeviceDesc, .validate = true, .log = {printMessage}), &device, error));
    square = GUARDED(PrTextureDesc, PR_FORMAT_RGBA32F, 2, 2, .usage = ANY_USE);
    OK(prRhiCreateBuffer(device, GUARDED(PrBufferDesc, 64, PR_MEMORY_READBACK), NULL, &readback, error));

    memory();
    copies();
    drawing();
    computing();
    PrAttachmentPool *attachments = GUARDED(PrAttachmentPool, 0);
    OK(prAttachmentPoolInit(attachments, device, GUARDED(PrAttachmentPoolDesc, 4), error));
    pools(attachments);
    frameGraph(attachments);
    OK(prAttachmentPoolReset(attachments, error));
    adopting();

    OK(prRhiWaitIdle(device, error));
    OK(prRhiDeviceStatus(device, error));
    prRhiDestroyBuffer(readback);
    prRhiDestroyDevice(device);
    EXPECT(prRhiValidationCount() == 0);
    return 0;
}
