/* Descriptor set layouts, the pools that sets come from, and filling sets in. */
#include <inttypes.h>
#include <stdlib.h>

#include "allocators/pr_arena.h"
#include "rhi/pr_texel_bits.h"
#include "rhi/pr_vulkan.h"

/* A pool's blocks double from the first size to the largest, counted in sets. */
enum { FIRST_BLOCK_SETS = 32, LARGEST_BLOCK_SETS = 4096, DESCRIPTORS_PER_SET = 4 };

static const VkDescriptorType vulkan_types[PR_DESCRIPTOR_TYPES] = {
    [PR_RHI_DESCRIPTOR_SAMPLED_TEXTURE] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    [PR_RHI_DESCRIPTOR_STORAGE_TEXTURE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    [PR_RHI_DESCRIPTOR_UNIFORM_BUFFER] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    [PR_RHI_DESCRIPTOR_STORAGE_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
};

/* One Vulkan pool. Its use is counted here, since drivers differ in whether they say when a pool is full. */
typedef struct Block {
    VkDescriptorPool handle;
    uint64_t sets, descriptors; /* its room: so many sets, and so many descriptors of each type */
    uint64_t used_sets, used[PR_DESCRIPTOR_TYPES];
} Block;

struct PrRhiDescriptorPool {
    PrRhiObject object;
    PR_ARRAY(Block) blocks;
    size_t current; /* the blocks before it are full */
    PrArena sets;
};

static const PrRhiBinding *findBinding(const PrRhiDescriptorSetLayout *layout, uint32_t number) {
    for (uint32_t i = 0; i < layout->count; i++)
        if (layout->bindings[i].binding == number)
            return &layout->bindings[i];
    return NULL;
}

static void releaseLayout(void *object) {
    PrRhiDescriptorSetLayout *layout = object;
    PrRhiDevice *device = layout->object.device;
    device->vk.vkDestroyDescriptorSetLayout(device->handle, layout->handle, NULL);
}

static PrStatus buildLayout(PrRhiDescriptorSetLayout *layout, const PrRhiBinding *bindings, uint32_t count,
                            VkDescriptorSetLayoutBinding *entries, PrError *error) {
    for (uint32_t i = 0; i < count; i++) {
        PrRhiBinding binding = {bindings[i].binding, bindings[i].type, PR_MAX(bindings[i].count, 1)};
        if ((uint32_t)binding.type >= PR_DESCRIPTOR_TYPES || findBinding(layout, binding.binding))
            return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                          "binding %u is repeated, or of an unknown type", binding.binding);
        layout->bindings[layout->count++] = binding;
        layout->totals[binding.type] += binding.count;
        entries[i] = (VkDescriptorSetLayoutBinding){binding.binding, vulkan_types[binding.type],
                                                    binding.count, PR_SHADER_STAGES};
    }
    PrRhiDevice *device = layout->object.device;
    PR_TRY(prDescriptorsFit(device, layout->totals, error));
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = count, .pBindings = entries};
    VkResult result = device->vk.vkCreateDescriptorSetLayout(device->handle, &info, NULL, &layout->handle);
    return prVulkanCheck(device, result, "create a descriptor set layout", error);
}

PrStatus prDescriptorsFit(const PrRhiDevice *device, const uint64_t totals[PR_DESCRIPTOR_TYPES],
                          PrError *error) {
    static const char *const names[] = {"sampled textures", "storage textures", "uniform buffers",
                                        "storage buffers"};
    const PrRhiDeviceInfo *info = &device->adapter.info;
    const uint32_t limits[] = {info->max_sampled_textures, info->max_storage_textures,
                               device->adapter.properties.limits.maxPerStageDescriptorUniformBuffers,
                               info->max_storage_buffers};
    for (size_t i = 0; i < PR_DESCRIPTOR_TYPES; i++)
        if (totals[i] > limits[i])
            return prFail(error, PR_ERROR_LIMIT, "%" PRIu64 " %s in one shader are past the device's %u",
                          totals[i], names[i], limits[i]);
    return PR_OK;
}

PrStatus prRhiCreateDescriptorSetLayout(PrRhiDevice *device, const PrRhiBinding *bindings, uint32_t count,
                                        PrRhiDescriptorSetLayout **layout, PrError *error) {
    VkDescriptorSetLayoutBinding *entries = calloc((size_t)count + 1, sizeof *entries);
    *layout = prObjectNew(device, sizeof **layout + count * sizeof *bindings, releaseLayout);
    PrStatus status =
        entries && *layout ? buildLayout(*layout, bindings, count, entries, error) : prOutOfMemory(error);
    free(entries);
    *layout = prObjectUnlessFailed(*layout, status);
    return status;
}

void prRhiDestroyDescriptorSetLayout(PrRhiDescriptorSetLayout *layout) {
    prObjectRetire(layout);
}

static void releasePool(void *object) {
    PrRhiDescriptorPool *pool = object;
    PrRhiDevice *device = pool->object.device;
    for (size_t i = 0; i < pool->blocks.count; i++)
        device->vk.vkDestroyDescriptorPool(device->handle, pool->blocks.items[i].handle, NULL);
    free(pool->blocks.items);
    prArenaDestroy(&pool->sets);
}

PrStatus prRhiCreateDescriptorPool(PrRhiDevice *device, PrRhiDescriptorPool **pool, PrError *error) {
    *pool = prObjectNew(device, sizeof **pool, releasePool);
    return *pool ? PR_OK : prOutOfMemory(error);
}

void prRhiResetDescriptorPool(PrRhiDescriptorPool *pool) {
    PrRhiDevice *device = pool->object.device;
    for (size_t i = 0; i < pool->blocks.count; i++) {
        Block *block = &pool->blocks.items[i];
        if (block->used_sets)
            device->vk.vkResetDescriptorPool(device->handle, block->handle, 0);
        *block = (Block){block->handle, block->sets, block->descriptors};
    }
    pool->current = 0;
    prArenaReset(&pool->sets);
}

void prRhiDestroyDescriptorPool(PrRhiDescriptorPool *pool) {
    prObjectRetire(pool);
}

static bool hasRoom(const Block *block, const PrRhiDescriptorSetLayout *layout) {
    for (size_t i = 0; i < PR_DESCRIPTOR_TYPES; i++)
        if (block->used[i] + layout->totals[i] > block->descriptors)
            return false;
    return block->used_sets < block->sets;
}

static PrStatus addBlock(PrRhiDescriptorPool *pool, const PrRhiDescriptorSetLayout *layout, PrError *error) {
    size_t count = pool->blocks.count;
    if (!prArrayReserve(&pool->blocks, count + 1))
        return prOutOfMemory(error);
    Block block = {.sets = count ? PR_MIN(2 * pool->blocks.items[count - 1].sets, LARGEST_BLOCK_SETS)
                                 : FIRST_BLOCK_SETS};
    block.descriptors = block.sets * DESCRIPTORS_PER_SET;
    for (size_t i = 0; i < PR_DESCRIPTOR_TYPES; i++)
        block.descriptors = PR_MAX(block.descriptors, layout->totals[i]);
    VkDescriptorPoolSize sizes[PR_DESCRIPTOR_TYPES];
    for (size_t i = 0; i < PR_DESCRIPTOR_TYPES; i++)
        sizes[i] = (VkDescriptorPoolSize){vulkan_types[i], (uint32_t)block.descriptors};

    PrRhiDevice *device = pool->object.device;
    VkDescriptorPoolCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = (uint32_t)block.sets, .poolSizeCount = PR_COUNT(sizes),
                                       .pPoolSizes = sizes};
    VkResult result = device->vk.vkCreateDescriptorPool(device->handle, &info, NULL, &block.handle);
    PR_TRY(prVulkanCheck(device, result, "grow a descriptor pool", error));
    pool->blocks.items[pool->blocks.count++] = block;
    return PR_OK;
}

PrStatus prRhiAllocateDescriptorSet(PrRhiDescriptorPool *pool, const PrRhiDescriptorSetLayout *layout,
                                    PrRhiDescriptorSet **set, PrError *error) {
    *set = NULL;
    while (pool->current < pool->blocks.count && !hasRoom(&pool->blocks.items[pool->current], layout))
        pool->current++;
    if (pool->current == pool->blocks.count)
        PR_TRY(addBlock(pool, layout, error));
    PrRhiDescriptorSet *made = prArenaNew(&pool->sets, PrRhiDescriptorSet, 1);
    if (!made)
        return prOutOfMemory(error);

    PrRhiDevice *device = pool->object.device;
    Block *block = &pool->blocks.items[pool->current];
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, block->handle,
                                        1, &layout->handle};
    VkResult result = device->vk.vkAllocateDescriptorSets(device->handle, &info, &made->handle);
    PR_TRY(prVulkanCheck(device, result, "allocate a descriptor set", error));
    block->used_sets++;
    for (size_t i = 0; i < PR_DESCRIPTOR_TYPES; i++)
        block->used[i] += layout->totals[i];
    made->layout = layout;
    *set = made;
    return PR_OK;
}

static PrStatus describeTexture(const PrRhiDescriptor *descriptor, bool storage, bool bits,
                                VkDescriptorImageInfo *info, PrError *error) {
    PrRhiTexture *texture = descriptor->texture;
    if (!texture)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "it takes a texture");
    PrAccess access = storage ? PR_ACCESS_STORAGE_WRITE : PR_ACCESS_SAMPLED;
    info->sampler = (descriptor->sampler ? descriptor->sampler : texture->object.device->sampler)->handle;
    info->imageLayout = prRhiVulkanLayout(texture->desc.format, access);
    return prTextureView(texture, descriptor->range, access, bits, &info->imageView, error);
}

static PrStatus describeBuffer(const PrRhiDescriptor *descriptor, bool storage, VkDescriptorBufferInfo *info,
                               PrError *error) {
    const PrRhiBuffer *buffer = descriptor->buffer;
    if (!buffer)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "it takes a buffer");
    const PrRhiDeviceInfo *limits = &buffer->object.device->adapter.info;
    uint32_t alignment = storage ? limits->storage_alignment : limits->uniform_alignment;
    uint32_t most = storage ? limits->max_storage_range : limits->max_uniform_range;
    uint64_t offset = descriptor->offset,
             size = descriptor->size ? descriptor->size : buffer->desc.size - offset;
    PR_TRY(prBufferCheckRange(buffer, offset, size, error));
    if (offset % alignment)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "its offset must be a multiple of %u", alignment);
    if (size > most)
        return prFail(error, PR_ERROR_LIMIT, "%" PRIu64 " bytes are past the device's %u", size, most);
    *info = (VkDescriptorBufferInfo){buffer->handle, offset, size};
    return PR_OK;
}

static PrStatus update(PrRhiDescriptorSet *set, const PrRhiDescriptor *descriptor, bool bits,
                       PrError *error) {
    const PrRhiBinding *binding = findBinding(set->layout, descriptor->binding);
    if (!binding || descriptor->element >= binding->count)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "the layout does not have it");
    VkDescriptorImageInfo image = {0};
    VkDescriptorBufferInfo buffer = {0};
    if (binding->type <= PR_RHI_DESCRIPTOR_STORAGE_TEXTURE)
        PR_TRY(describeTexture(descriptor, binding->type == PR_RHI_DESCRIPTOR_STORAGE_TEXTURE, bits, &image,
                               error));
    else
        PR_TRY(describeBuffer(descriptor, binding->type == PR_RHI_DESCRIPTOR_STORAGE_BUFFER, &buffer, error));
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = set->handle,
        .dstBinding = descriptor->binding,
        .dstArrayElement = descriptor->element,
        .descriptorCount = 1,
        .descriptorType = vulkan_types[binding->type],
        .pImageInfo = &image,
        .pBufferInfo = &buffer,
    };
    PrRhiDevice *device = set->layout->object.device;
    device->vk.vkUpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
    return PR_OK;
}

PrStatus prRhiBindTexelBits(PrRhiDescriptorSet *set, const PrRhiDescriptor *descriptor, PrError *error) {
    return update(set, descriptor, true, error);
}

PrStatus prRhiUpdateDescriptorSet(PrRhiDescriptorSet *set, const PrRhiDescriptor *descriptors, uint32_t count,
                                  PrError *error) {
    for (uint32_t i = 0; i < count; i++) {
        PrStatus status = update(set, &descriptors[i], false, error);
        if (status != PR_OK) {
            prErrorPrefix(error, "binding %u[%u]", descriptors[i].binding, descriptors[i].element);
            return status;
        }
    }
    return PR_OK;
}
