/* Shaders, pipeline layouts, pipelines, and the cache on disk that makes pipelines quick to create again. */
#include <stdlib.h>

#include "base/pr_file.h"
#include "rhi/pr_vulkan.h"

enum { SPIRV_MAGIC = 0x07230203, SPIRV_HEADER_BYTES = 20, MAX_CONSTANTS = 64 };

/* A driver's cache only ever grows; one past this size starts afresh, to keep loading it quick. */
enum { MAX_CACHE_BYTES = 32 << 20 };

_Static_assert((int)PR_RHI_COMPARE_ALWAYS == VK_COMPARE_OP_ALWAYS &&
                   (int)PR_RHI_CULL_BACK == VK_CULL_MODE_BACK_BIT,
               "comparisons and culling have Vulkan's numbers");

struct PrRhiShader {
    PrRhiObject object;
    VkShaderModule handle;
};

static uint64_t cacheKey(const PrRhiDevice *device) {
    const VkPhysicalDeviceProperties *properties = &device->adapter.properties;
    const uint32_t identity[] = {properties->vendorID, properties->deviceID, properties->driverVersion};
    return prHashValue(prHashValue(0, identity), properties->pipelineCacheUUID);
}

/* Loaded by the first pipeline. If it cannot be had, pipelines are made without it. */
static VkPipelineCache pipelineCache(PrRhiDevice *device) {
    pthread_mutex_lock(&device->lock);
    if (!device->pipeline_cache) {
        PrBytes stored = {0};
        if (prCacheLoad("pipelines", cacheKey(device), &stored))
            device->pipeline_cache_hash = prHash(0, stored.data, stored.size);
        VkPipelineCacheCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                          .initialDataSize = stored.size <= MAX_CACHE_BYTES ? stored.size : 0,
                                          .pInitialData = stored.data};
        if (device->vk.vkCreatePipelineCache(device->handle, &info, NULL, &device->pipeline_cache) !=
            VK_SUCCESS)
            device->pipeline_cache = VK_NULL_HANDLE;
        free(stored.data);
    }
    VkPipelineCache cache = device->pipeline_cache;
    pthread_mutex_unlock(&device->lock);
    return cache;
}

void prPipelineCacheClose(PrRhiDevice *device) {
    VkPipelineCache cache = device->pipeline_cache;
    if (!cache)
        return;
    size_t size = 0;
    device->vk.vkGetPipelineCacheData(device->handle, cache, &size, NULL);
    void *data = size && !device->lost ? malloc(size) : NULL;
    if (data && device->vk.vkGetPipelineCacheData(device->handle, cache, &size, data) == VK_SUCCESS &&
        prHash(0, data, size) != device->pipeline_cache_hash)
        prCacheStore("pipelines", cacheKey(device), data, size);
    free(data);
    device->vk.vkDestroyPipelineCache(device->handle, cache, NULL);
}

static void releaseShader(void *object) {
    PrRhiShader *shader = object;
    PrRhiDevice *device = shader->object.device;
    device->vk.vkDestroyShaderModule(device->handle, shader->handle, NULL);
}

PrStatus prRhiCreateShader(PrRhiDevice *device, const uint32_t *code, size_t size, PrRhiShader **shader,
                           PrError *error) {
    *shader = NULL;
    if (!code || size < SPIRV_HEADER_BYTES || size % sizeof *code || code[0] != SPIRV_MAGIC)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a shader's code is not SPIR-V");
    PrRhiShader *made = prObjectNew(device, sizeof *made, releaseShader);
    if (!made)
        return prOutOfMemory(error);
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size,
                                     .pCode = code};
    VkResult result = device->vk.vkCreateShaderModule(device->handle, &info, NULL, &made->handle);
    PrStatus status = prVulkanCheck(device, result, "create a shader", error);
    *shader = prObjectUnlessFailed(made, status);
    return status;
}

void prRhiDestroyShader(PrRhiShader *shader) {
    prObjectFree(shader); /* no command uses a shader itself */
}

static void releaseLayout(void *object) {
    PrRhiPipelineLayout *layout = object;
    PrRhiDevice *device = layout->object.device;
    device->vk.vkDestroyPipelineLayout(device->handle, layout->handle, NULL);
}

static PrStatus buildLayout(PrRhiPipelineLayout *layout, const PrRhiPipelineLayoutDesc *desc,
                            PrError *error) {
    PrRhiDevice *device = layout->object.device;
    uint32_t size = layout->push_constant_size = desc->push_constant_size;
    if (size % 4)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "push constants come in multiples of 4 bytes");
    if (size > device->adapter.info.max_push_constants)
        return prFail(error, PR_ERROR_LIMIT, "%u bytes of push constants are past the device's %u", size,
                      device->adapter.info.max_push_constants);

    VkDescriptorSetLayout sets[PR_RHI_MAX_DESCRIPTOR_SETS];
    uint64_t totals[PR_DESCRIPTOR_TYPES] = {0};
    for (size_t i = 0; i < PR_COUNT(sets) && desc->sets[i]; i++) {
        sets[layout->set_count++] = desc->sets[i]->handle;
        for (size_t type = 0; type < PR_DESCRIPTOR_TYPES; type++)
            totals[type] += desc->sets[i]->totals[type];
    }
    PR_TRY(prDescriptorsFit(device, totals, error));
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = layout->set_count,
        .pSetLayouts = sets,
        .pushConstantRangeCount = size > 0,
        .pPushConstantRanges = &(VkPushConstantRange){PR_SHADER_STAGES, 0, size},
    };
    VkResult result = device->vk.vkCreatePipelineLayout(device->handle, &info, NULL, &layout->handle);
    return prVulkanCheck(device, result, "create a pipeline layout", error);
}

PrStatus prRhiCreatePipelineLayout(PrRhiDevice *device, const PrRhiPipelineLayoutDesc *desc,
                                   PrRhiPipelineLayout **layout, PrError *error) {
    *layout = prObjectNew(device, sizeof **layout, releaseLayout);
    PrStatus status = *layout ? buildLayout(*layout, desc, error) : prOutOfMemory(error);
    *layout = prObjectUnlessFailed(*layout, status);
    return status;
}

void prRhiDestroyPipelineLayout(PrRhiPipelineLayout *layout) {
    prObjectRetire(layout);
}

static VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits kind, const PrRhiShader *shader,
                                             const VkSpecializationInfo *constants) {
    return (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = kind,
                                             .module = shader ? shader->handle : VK_NULL_HANDLE,
                                             .pName = "main", .pSpecializationInfo = constants};
}

static VkPipelineColorBlendAttachmentState blendState(PrRhiBlend blend) {
    VkBlendFactor behind =
        blend == PR_RHI_BLEND_OVER ? VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA : VK_BLEND_FACTOR_ONE;
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = blend != PR_RHI_BLEND_NONE,
        .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = behind,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = behind,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                          VK_COLOR_COMPONENT_A_BIT,
    };
}

/* The state that all graphics pipelines share. */
static const VkPipelineVertexInputStateCreateInfo no_vertex_input = {
    VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
static const VkPipelineInputAssemblyStateCreateInfo triangles = {
    VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
static const VkPipelineViewportStateCreateInfo one_viewport = {
    VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
static const VkDynamicState area_states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
static const VkPipelineDynamicStateCreateInfo dynamic_area = {
    VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, .dynamicStateCount = PR_COUNT(area_states),
    .pDynamicStates = area_states};

static VkResult createGraphics(PrRhiDevice *device, const PrRhiPipelineDesc *desc,
                               const VkSpecializationInfo *constants, VkPipeline *handle) {
    VkFormat formats[PR_RHI_MAX_COLOR_ATTACHMENTS];
    VkPipelineColorBlendAttachmentState blends[PR_RHI_MAX_COLOR_ATTACHMENTS];
    uint32_t colors = 0;
    for (; colors < PR_COUNT(formats) && desc->color_formats[colors]; colors++) {
        formats[colors] = prRhiVulkanFormat(desc->color_formats[colors]);
        blends[colors] = blendState(desc->blend);
    }
    VkPipelineShaderStageCreateInfo stages[] = {
        stage(VK_SHADER_STAGE_VERTEX_BIT, desc->vertex, constants),
        stage(VK_SHADER_STAGE_FRAGMENT_BIT, desc->fragment, constants)};
    VkPipelineRenderingCreateInfo targets = {
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = colors,
        .pColorAttachmentFormats = formats, .depthAttachmentFormat = prRhiVulkanFormat(desc->depth_format)};
    VkPipelineRasterizationStateCreateInfo raster = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .cullMode = desc->cull, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                    .rasterizationSamples = PR_MAX(desc->samples, 1)};
    VkPipelineDepthStencilStateCreateInfo depth = {
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = desc->depth_format != PR_FORMAT_NONE, .depthWriteEnable = !desc->depth_read_only,
        .depthCompareOp = desc->depth_compare ? (VkCompareOp)desc->depth_compare : VK_COMPARE_OP_LESS};
    VkPipelineColorBlendStateCreateInfo blend = {VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .attachmentCount = colors, .pAttachments = blends};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &targets,
        .stageCount = desc->fragment ? 2 : 1,
        .pStages = stages,
        .pVertexInputState = &no_vertex_input,
        .pInputAssemblyState = &triangles,
        .pViewportState = &one_viewport,
        .pRasterizationState = &raster,
        .pMultisampleState = &samples,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic_area,
        .layout = desc->layout->handle,
    };
    return device->vk.vkCreateGraphicsPipelines(device->handle, pipelineCache(device), 1, &info, NULL,
                                                handle);
}

static VkResult createCompute(PrRhiDevice *device, const PrRhiPipelineDesc *desc,
                              const VkSpecializationInfo *constants, VkPipeline *handle) {
    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = stage(VK_SHADER_STAGE_COMPUTE_BIT, desc->compute, constants),
                                        .layout = desc->layout->handle};
    return device->vk.vkCreateComputePipelines(device->handle, pipelineCache(device), 1, &info, NULL, handle);
}

static void releasePipeline(void *object) {
    PrRhiPipeline *pipeline = object;
    PrRhiDevice *device = pipeline->object.device;
    device->vk.vkDestroyPipeline(device->handle, pipeline->handle, NULL);
}

static PrStatus buildPipeline(PrRhiPipeline *pipeline, const PrRhiPipelineDesc *desc, PrError *error) {
    if (!desc->layout || !desc->compute == !desc->vertex)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "a pipeline needs a layout, and either a compute or a vertex shader");
    if (desc->constant_count > MAX_CONSTANTS)
        return prFail(error, PR_ERROR_LIMIT, "a pipeline has at most %d specialization constants",
                      MAX_CONSTANTS);
    VkSpecializationMapEntry entries[MAX_CONSTANTS];
    for (uint32_t i = 0; i < desc->constant_count; i++)
        entries[i] = (VkSpecializationMapEntry){i, i * sizeof(uint32_t), sizeof(uint32_t)};
    VkSpecializationInfo constants = {desc->constant_count, entries, desc->constant_count * sizeof(uint32_t),
                                      desc->constants};

    PrRhiDevice *device = pipeline->object.device;
    pipeline->layout = desc->layout;
    pipeline->bind_point = desc->compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
    VkResult result =
        (desc->compute ? createCompute : createGraphics)(device, desc, &constants, &pipeline->handle);
    PR_TRY(prVulkanCheck(device, result, "create a pipeline", error));
    prObjectName(device, VK_OBJECT_TYPE_PIPELINE, pipeline->handle, desc->name);
    return PR_OK;
}

PrStatus prRhiCreatePipeline(PrRhiDevice *device, const PrRhiPipelineDesc *desc, PrRhiPipeline **pipeline,
                             PrError *error) {
    *pipeline = prObjectNew(device, sizeof **pipeline, releasePipeline);
    PrStatus status = *pipeline ? buildPipeline(*pipeline, desc, error) : prOutOfMemory(error);
    *pipeline = prObjectUnlessFailed(*pipeline, status);
    if (status != PR_OK && desc->name)
        prErrorPrefix(error, "%s", desc->name);
    return status;
}

void prRhiDestroyPipeline(PrRhiPipeline *pipeline) {
    prObjectRetire(pipeline);
}
