/* Passes every call on to the real Vulkan loader, until one of these counts runs out:
 *
 *     ALLOCATIONS_LEFT   device memory is then exhausted
 *     SUBMISSIONS_LEFT   the device is then lost */
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)
#include <vulkan/vulkan.h>
#pragma GCC visibility pop

static PFN_vkAllocateMemory real_allocate;
static PFN_vkQueueSubmit2 real_submit;

static int runsOut(const char *variable, atomic_long *calls) {
    const char *left = getenv(variable);
    return left && atomic_fetch_add(calls, 1) >= strtol(left, NULL, 10);
}

static VkResult allocate(VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *host,
                         VkDeviceMemory *memory) {
    static atomic_long calls;
    return runsOut("ALLOCATIONS_LEFT", &calls) ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                                               : real_allocate(device, info, host, memory);
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo2 *submits, VkFence fence) {
    static atomic_long calls;
    return runsOut("SUBMISSIONS_LEFT", &calls) ? VK_ERROR_DEVICE_LOST
                                               : real_submit(queue, count, submits, fence);
}

static void *realFunction(const char *name) {
    return dlsym(dlopen(REAL_LOADER, RTLD_NOW | RTLD_LOCAL), name);
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    return ((PFN_vkGetInstanceProcAddr)realFunction("vkGetInstanceProcAddr"))(instance, name);
}

PFN_vkVoidFunction vkGetDeviceProcAddr(VkDevice device, const char *name) {
    PFN_vkVoidFunction real = ((PFN_vkGetDeviceProcAddr)realFunction("vkGetDeviceProcAddr"))(device, name);
    if (strcmp(name, "vkAllocateMemory") == 0) {
        real_allocate = (PFN_vkAllocateMemory)real;
        return (PFN_vkVoidFunction)allocate;
    }
    if (strcmp(name, "vkQueueSubmit2") == 0) {
        real_submit = (PFN_vkQueueSubmit2)real;
        return (PFN_vkVoidFunction)submit;
    }
    return real;
}
