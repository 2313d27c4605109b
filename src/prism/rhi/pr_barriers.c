/* Turns barriers between accesses into Vulkan's stages, access masks and layouts. */
#include "rhi/pr_vulkan.h"

#define SHADERS                                                                                              \
    (VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT |                       \
     VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT)
#define DEPTH_TESTS                                                                                          \
    (VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT)

enum { TRANSFER_QUEUE_ACCESSES = PR_ACCESS_COPY_SOURCE | PR_ACCESS_COPY_DESTINATION | PR_ACCESS_HOST_READ };

typedef struct Scope {
    VkPipelineStageFlags2 stages;
    VkAccessFlags2 reads, writes;
} Scope;

/* Vulkan's 64-bit flags are variables to C, so they cannot fill a static table. */
static Scope scopeOfOne(PrAccess access) {
    switch (access) {
    case PR_ACCESS_SAMPLED:
    case PR_ACCESS_STORAGE_READ: return (Scope){SHADERS, VK_ACCESS_2_SHADER_READ_BIT};
    case PR_ACCESS_UNIFORM: return (Scope){SHADERS, VK_ACCESS_2_UNIFORM_READ_BIT};
    case PR_ACCESS_STORAGE_WRITE:
        return (Scope){SHADERS, VK_ACCESS_2_SHADER_READ_BIT, VK_ACCESS_2_SHADER_WRITE_BIT};
    case PR_ACCESS_COLOR_ATTACHMENT:
        return (Scope){VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT, VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT,
                       VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT};
    case PR_ACCESS_DEPTH_ATTACHMENT:
        return (Scope){DEPTH_TESTS, VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT,
                       VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT};
    case PR_ACCESS_DEPTH_READ: return (Scope){DEPTH_TESTS, VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT};
    case PR_ACCESS_COPY_SOURCE:
        return (Scope){VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_READ_BIT};
    case PR_ACCESS_COPY_DESTINATION:
        return (Scope){VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, 0, VK_ACCESS_2_TRANSFER_WRITE_BIT};
    case PR_ACCESS_HOST_READ: return (Scope){VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT};
    default: return (Scope){VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    }
}

/* An access that this queue cannot make, such as presenting, is ordered by a semaphore. It counts as
 * happening at every stage, so that the barrier joins up with that semaphore. */
static Scope scopeOf(const PrRhiCommandList *list, PrAccess accesses) {
    PrAccess here =
        list->queue == &list->device->queues[PR_RHI_QUEUE_MAIN] ? accesses : TRANSFER_QUEUE_ACCESSES;
    Scope all = {0};
    for (; accesses; accesses &= accesses - 1) {
        Scope one = scopeOfOne(accesses & -accesses & here);
        all = (Scope){all.stages | one.stages, all.reads | one.reads, all.writes | one.writes};
    }
    return all;
}

static PrStatus addTexture(PrRhiCommandList *list, const PrRhiBarrier *barrier, VkMemoryBarrier2 masks) {
    const PrRhiTexture *texture = barrier->texture;
    PrError *error = &list->failure;
    PrAccess current = barrier->discard ? PR_ACCESS_NONE : barrier->before;
    if (!barrier->after || !prAccessSharesLayout(barrier->after) || !prAccessSharesLayout(current))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "a texture's barrier from %s to %s: each side must have one layout",
                      prAccessName(barrier->before), prAccessName(barrier->after));
    VkImageSubresourceRange range;
    PR_TRY(prTextureAllows(texture, current | barrier->after, error));
    PR_TRY(prTextureRange(texture, barrier->range, &range, error));

    /* The change of layout must follow the semaphore that hands over a swapchain's or another queue's image.
     */
    if (!barrier->before && (texture->adopted || (texture->desc.usage & PR_USAGE_BOTH_QUEUES)))
        masks.srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    VkImageMemoryBarrier2 image = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
        .srcStageMask = masks.srcStageMask,
        .srcAccessMask = masks.srcAccessMask,
        .dstStageMask = masks.dstStageMask,
        .dstAccessMask = masks.dstAccessMask,
        .oldLayout = prRhiVulkanLayout(texture->desc.format, current),
        .newLayout = prRhiVulkanLayout(texture->desc.format, barrier->after),
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = texture->handle,
        .subresourceRange = range,
    };
    return prArrayPush(&list->image_barriers, image) ? PR_OK : prOutOfMemory(error);
}

static PrStatus addBuffer(PrRhiCommandList *list, const PrRhiBuffer *buffer, VkMemoryBarrier2 masks) {
    VkBufferMemoryBarrier2 whole = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2,
        .srcStageMask = masks.srcStageMask,
        .srcAccessMask = masks.srcAccessMask,
        .dstStageMask = masks.dstStageMask,
        .dstAccessMask = masks.dstAccessMask,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .buffer = buffer->handle,
        .size = VK_WHOLE_SIZE,
    };
    return prArrayPush(&list->buffer_barriers, whole) ? PR_OK : prOutOfMemory(&list->failure);
}

/* A resource's own barrier does not cover what others did to the memory that it takes over. */
static bool coversAllMemory(const PrRhiBarrier *barrier) {
    if (barrier->texture)
        return barrier->discard && barrier->before && !barrier->texture->memory.handle;
    return !barrier->buffer || (barrier->discard && !barrier->buffer->memory.handle);
}

/* A read by the host needs no barrier after it: it is over before the next submission. But the host may have
 * skipped it, and with it the wait for the device, so the barrier waits for the writes that came before. */
static PrAccess onDevice(PrAccess before) {
    const PrAccess writes = PR_ACCESS_STORAGE_WRITE | PR_ACCESS_COPY_DESTINATION;
    return before & PR_ACCESS_HOST_READ ? (before ^ PR_ACCESS_HOST_READ) | writes : before;
}

void prRhiCmdBarriers(PrRhiCommandList *list, const PrRhiBarrier *barriers, uint32_t count) {
    if (!count || !prCommandAllowed(list, PR_SCOPE_COPY, __func__))
        return;
    list->image_barriers.count = list->buffer_barriers.count = 0;
    VkMemoryBarrier2 global = {VK_STRUCTURE_TYPE_MEMORY_BARRIER_2};
    for (const PrRhiBarrier *barrier = barriers; barrier < barriers + count; barrier++) {
        Scope before = scopeOf(list, onDevice(barrier->before));
        Scope after = scopeOf(list, barrier->after);
        VkMemoryBarrier2 masks = {global.sType,  NULL,         before.stages,
                                  before.writes, after.stages, after.reads | after.writes};
        if (barrier->texture ? addTexture(list, barrier, masks) != PR_OK
                             : barrier->buffer && addBuffer(list, barrier->buffer, masks) != PR_OK)
            return;
        if (coversAllMemory(barrier)) {
            global.srcStageMask |= masks.srcStageMask;
            global.srcAccessMask |= masks.srcAccessMask;
            global.dstStageMask |= masks.dstStageMask;
            global.dstAccessMask |= masks.dstAccessMask;
        }
    }
    VkDependencyInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .memoryBarrierCount = global.srcStageMask != 0,
        .pMemoryBarriers = &global,
        .bufferMemoryBarrierCount = (uint32_t)list->buffer_barriers.count,
        .pBufferMemoryBarriers = list->buffer_barriers.items,
        .imageMemoryBarrierCount = (uint32_t)list->image_barriers.count,
        .pImageMemoryBarriers = list->image_barriers.items,
    };
    list->device->vk.vkCmdPipelineBarrier2(list->handle, &info);
}
