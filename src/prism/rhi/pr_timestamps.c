/* Times work on the device. */
#include "rhi/pr_vulkan.h"

struct PrRhiTimestamps {
    PrRhiObject object;
    VkQueryPool handle;
    uint32_t count;
    uint64_t ticks[];
};

static void releaseTimestamps(void *object) {
    PrRhiTimestamps *timestamps = object;
    PrRhiDevice *device = timestamps->object.device;
    device->vk.vkDestroyQueryPool(device->handle, timestamps->handle, NULL);
}

PrStatus prRhiCreateTimestamps(PrRhiDevice *device, uint32_t count, PrRhiTimestamps **timestamps,
                               PrError *error) {
    *timestamps = NULL;
    if (!count)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "timestamps need a count");
    if (!device->adapter.info.timestamps)
        return prFail(error, PR_ERROR_UNSUPPORTED, "%s has no timestamps", device->adapter.info.name);
    PrRhiTimestamps *made =
        prObjectNew(device, sizeof *made + count * sizeof *made->ticks, releaseTimestamps);
    if (!made)
        return prOutOfMemory(error);
    made->count = count;
    VkQueryPoolCreateInfo info = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = count};
    VkResult result = device->vk.vkCreateQueryPool(device->handle, &info, NULL, &made->handle);
    PrStatus status = prVulkanCheck(device, result, "create timestamps", error);
    if (status == PR_OK)
        prRhiResetTimestamps(made);
    *timestamps = prObjectUnlessFailed(made, status);
    return status;
}

void prRhiDestroyTimestamps(PrRhiTimestamps *timestamps) {
    prObjectRetire(timestamps);
}

void prRhiResetTimestamps(PrRhiTimestamps *timestamps) {
    PrRhiDevice *device = timestamps->object.device;
    device->vk.vkResetQueryPool(device->handle, timestamps->handle, 0, timestamps->count);
}

void prRhiCmdWriteTimestamp(PrRhiCommandList *list, PrRhiTimestamps *timestamps, uint32_t index) {
    if (list->failure.status == PR_OK &&
        prCommandRequires(list, timestamps && index < timestamps->count, "there is no timestamp %u", index))
        list->device->vk.vkCmdWriteTimestamp2(list->handle, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                              timestamps->handle, index);
}

PrStatus prRhiReadTimestamps(PrRhiTimestamps *timestamps, double *milliseconds, uint32_t count,
                             PrError *error) {
    if (!count || count > timestamps->count)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "cannot read %u timestamps of %u", count,
                      timestamps->count);
    PrRhiDevice *device = timestamps->object.device;
    uint64_t *ticks = timestamps->ticks;
    VkResult result =
        device->vk.vkGetQueryPoolResults(device->handle, timestamps->handle, 0, count, count * sizeof *ticks,
                                         ticks, sizeof *ticks, VK_QUERY_RESULT_64_BIT);
    if (result == VK_NOT_READY)
        return prFail(error, PR_ERROR_INVALID_STATE, "a timestamp has not been written yet");
    PR_TRY(prVulkanCheck(device, result, "read timestamps", error));

    /* Clocks have 36 bits or more, and wrap. Differences are signed, as another queue's may come first. */
    uint32_t unused = 64 - device->adapter.timestamp_bits;
    for (uint32_t i = 0; i < count; i++) {
        int64_t elapsed = (int64_t)((ticks[i] - ticks[0]) << unused) >> unused;
        milliseconds[i] = (double)elapsed * device->adapter.properties.limits.timestampPeriod * 1e-6;
    }
    return PR_OK;
}
