/* Turns Vulkan's results into errors, and remembers when one says that the device was lost. */
#include "rhi/pr_vulkan.h"

PrStatus prVulkanFail(PrRhiDevice *device, VkResult result, const char *what, PrError *error) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_MEMORY_MAP_FAILED:
        return prFail(error, PR_ERROR_OUT_OF_MEMORY, "cannot %s: out of memory", what);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_OUT_OF_POOL_MEMORY:
    case VK_ERROR_TOO_MANY_OBJECTS:
        return prFail(error, PR_ERROR_OUT_OF_MEMORY, "cannot %s: out of device memory", what);
    case VK_ERROR_DEVICE_LOST:
        if (device)
            device->lost = true;
        return prFail(error, PR_ERROR_DEVICE, "cannot %s: the device was lost", what);
    case VK_ERROR_SURFACE_LOST_KHR:
        return prFail(error, PR_ERROR_DEVICE, "cannot %s: the window is gone", what);
    case VK_ERROR_EXTENSION_NOT_PRESENT:
        return prFail(error, PR_ERROR_DEVICE, "cannot %s: the driver lacks an extension", what);
    default: return prFail(error, PR_ERROR_DEVICE, "cannot %s: Vulkan error %d", what, result);
    }
}

PrStatus prRhiDeviceStatus(PrRhiDevice *device, PrError *error) {
    if (device->lost)
        return prFail(error, PR_ERROR_DEVICE, "the device was lost: %s", device->adapter.info.name);
    return PR_OK;
}
