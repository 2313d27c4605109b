/* Device memory: allocations, heaps to place resources in, and the count of both. */
#include <inttypes.h>
#include <stdio.h>

#include "rhi/pr_vulkan.h"

struct PrRhiHeap {
    PrRhiObject object;
    PrAllocation memory;
};

/* Vulkan lists the plainer and faster types first, so the first that fits is the best. */
static bool findType(const PrRhiDevice *device, uint32_t types, VkMemoryPropertyFlags flags, uint32_t *type) {
    const VkPhysicalDeviceMemoryProperties *memory = &device->adapter.memory;
    for (*type = 0; *type < memory->memoryTypeCount; ++*type)
        if ((types >> *type & 1) && (memory->memoryTypes[*type].propertyFlags & flags) == flags)
            return true;
    return false;
}

/* Rounded up; `bytes` is not 0. */
static uint64_t mebibytes(uint64_t bytes) {
    return ((bytes - 1) >> 20) + 1;
}

PrStatus prMemoryCheckSize(uint64_t size, uint64_t most, PrError *error) {
    if (size > most)
        return prFail(error, PR_ERROR_OUT_OF_MEMORY,
                      "cannot allocate %" PRIu64 " MiB: the device gives at most %" PRIu64 " MiB at once",
                      mebibytes(size), most >> 20);
    return PR_OK;
}

static PrStatus allocate(PrRhiDevice *device, uint64_t size, uint32_t types, PrMemory kind,
                         PrAllocation *allocation, PrError *error) {
    static const VkMemoryPropertyFlags preferred[] = {
        [PR_MEMORY_DEVICE] = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
        [PR_MEMORY_UPLOAD] = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
        [PR_MEMORY_READBACK] = VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
    };
    bool host = kind != PR_MEMORY_DEVICE;
    VkMemoryPropertyFlags required = host ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT : 0;
    uint32_t type;
    if (!findType(device, types, required | preferred[kind], &type) &&
        !findType(device, types, required, &type))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "the device has no memory of the types 0x%x",
                      types);

    const VkPhysicalDeviceMemoryProperties *memory = &device->adapter.memory;
    uint64_t most = PR_MIN(memory->memoryHeaps[memory->memoryTypes[type].heapIndex].size,
                           device->adapter.info.max_allocation);
    PR_TRY(prMemoryCheckSize(size, most, error));
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, size, type};
    VkDeviceMemory handle = VK_NULL_HANDLE;
    prCollect(device); /* what is waiting to be freed may be the room that this needs */
    VkResult result = device->vk.vkAllocateMemory(device->handle, &info, NULL, &handle);
    _Atomic uint64_t *in_use = host ? &device->host_bytes : &device->device_bytes;
    if (result != VK_SUCCESS) {
        char what[96];
        snprintf(what, sizeof what, "allocate %" PRIu64 " MiB on top of %" PRIu64 " MiB", mebibytes(size),
                 *in_use >> 20);
        return prVulkanCheck(device, result, what, error);
    }
    *in_use += size;
    *allocation = (PrAllocation){handle, size, type, host};
    return PR_OK;
}

void prMemoryFree(PrRhiDevice *device, const PrAllocation *allocation) {
    device->vk.vkFreeMemory(device->handle, allocation->handle, NULL);
    *(allocation->host ? &device->host_bytes : &device->device_bytes) -= allocation->size;
}

PrStatus prMemoryFind(PrRhiDevice *device, const VkMemoryRequirements *requirements, PrMemory kind,
                      const PrRhiPlace *place, PrAllocation *own, PrBinding *binding, PrError *error) {
    if (!place || !place->heap) {
        PR_TRY(allocate(device, requirements->size, requirements->memoryTypeBits, kind, own, error));
        *binding = (PrBinding){own->handle, 0};
        return PR_OK;
    }
    const PrAllocation *heap = &place->heap->memory;
    PrRhiMemoryNeeds needs = prMemoryNeeds(device, requirements);
    if (kind != PR_MEMORY_DEVICE || place->heap->object.device != device ||
        !(needs.memory_types >> heap->type & 1))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "the heap is not of a kind of memory that will do");
    if (place->offset % needs.alignment || place->offset > heap->size ||
        needs.size > heap->size - place->offset)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "%" PRIu64 " bytes aligned to %" PRIu64 " do not fit at %" PRIu64
                      " in a heap of %" PRIu64,
                      needs.size, needs.alignment, place->offset, heap->size);
    *binding = (PrBinding){heap->handle, place->offset};
    return PR_OK;
}

PrRhiMemoryNeeds prMemoryNeeds(const PrRhiDevice *device, const VkMemoryRequirements *requirements) {
    uint64_t granularity = device->adapter.properties.limits.bufferImageGranularity;
    return (PrRhiMemoryNeeds){prRoundUp(requirements->size, granularity),
                              PR_MAX(requirements->alignment, granularity), requirements->memoryTypeBits};
}

static void releaseHeap(void *object) {
    PrRhiHeap *heap = object;
    prMemoryFree(heap->object.device, &heap->memory);
}

PrStatus prRhiCreateHeap(PrRhiDevice *device, uint64_t size, uint32_t memory_types, PrRhiHeap **heap,
                         PrError *error) {
    *heap = NULL;
    if (!size)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a heap needs a size");
    PrRhiHeap *made = prObjectNew(device, sizeof *made, releaseHeap);
    if (!made)
        return prOutOfMemory(error);
    PrStatus status = allocate(device, size, memory_types, PR_MEMORY_DEVICE, &made->memory, error);
    *heap = prObjectUnlessFailed(made, status);
    return status;
}

void prRhiDestroyHeap(PrRhiHeap *heap) {
    prObjectRetire(heap);
}

PrRhiMemoryReport prRhiMemoryReport(PrRhiDevice *device) {
    prCollect(device);
    PrRhiMemoryReport report = {device->adapter.info.memory, device->device_bytes, device->host_bytes};
    if (device->has_budget) {
        VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
        VkPhysicalDeviceMemoryProperties2 memory = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2,
                                                    &budget};
        device->instance.vkGetPhysicalDeviceMemoryProperties2(device->adapter.handle, &memory);
        report.budget = budget.heapBudget[device->adapter.main_heap];
    }
    return report;
}
