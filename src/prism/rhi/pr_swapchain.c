/* Shows textures in a window, and follows that window as it changes. */
#include "rhi/pr_vulkan.h"

/* With three images, one is shown, one waits its turn and one is drawn into. */
enum { WANTED_IMAGES = 3, ACQUISITIONS = 3, MAX_IMAGES = 16, MAX_CHOICES = 256 };

/* A hidden window may never give an image back; after this many nanoseconds there is none to draw on.
 */
#define ACQUIRE_TIMEOUT UINT64_C(1000000000)

typedef struct Image {
    PrRhiTexture *texture;
    VkSemaphore drawn; /* one for each image: it is free again only when the image is next acquired */
} Image;

typedef struct Acquisition {
    VkSemaphore semaphore;
    uint64_t serial; /* of the submission that last waited for it */
} Acquisition;

struct PrRhiSwapchain {
    PrRhiObject object;
    VkSurfaceKHR surface;
    PrFormat format;
    VkPresentModeKHR mode;

    VkSwapchainKHR handle;
    Image images[MAX_IMAGES];
    uint32_t width, height; /* as they were asked for */
    bool stale;

    Acquisition acquisitions[ACQUISITIONS];
    uint32_t turn, index; /* of the acquisition and of the image */
    bool acquired;
};

/* Waits until nothing uses the images, and lets go of them. */
static void dropImages(PrRhiSwapchain *swapchain) {
    PrRhiDevice *device = swapchain->object.device;
    PrQueue *queue = &device->queues[PR_RHI_QUEUE_MAIN];
    if (!swapchain->handle)
        return;
    pthread_mutex_lock(&queue->lock);
    if (swapchain->acquired) {
        VkSemaphoreSubmitInfo wait = {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                      .semaphore = swapchain->acquisitions[swapchain->turn].semaphore,
                                      .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
        VkSubmitInfo2 info = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .waitSemaphoreInfoCount = 1,
                              .pWaitSemaphoreInfos = &wait};
        device->vk.vkQueueSubmit2(queue->handle, 1, &info, VK_NULL_HANDLE);
    }
    device->vk.vkQueueWaitIdle(queue->handle);
    pthread_mutex_unlock(&queue->lock);

    for (Image *image = swapchain->images; image < swapchain->images + MAX_IMAGES; image++) {
        prRhiDestroyTexture(image->texture);
        device->vk.vkDestroySemaphore(device->handle, image->drawn, NULL);
        *image = (Image){0};
    }
}

static void releaseSwapchain(void *object) {
    PrRhiSwapchain *swapchain = object;
    PrRhiDevice *device = swapchain->object.device;
    dropImages(swapchain);
    if (swapchain->handle)
        device->vk.vkDestroySwapchainKHR(device->handle, swapchain->handle, NULL);
    for (size_t i = 0; i < ACQUISITIONS; i++)
        device->vk.vkDestroySemaphore(device->handle, swapchain->acquisitions[i].semaphore, NULL);
    if (swapchain->surface)
        device->instance.vkDestroySurfaceKHR(device->instance.handle, swapchain->surface, NULL);
}

static PrStatus chooseFormat(PrRhiSwapchain *swapchain, PrError *error) {
    PrRhiDevice *device = swapchain->object.device;
    VkSurfaceFormatKHR offers[MAX_CHOICES];
    uint32_t count = MAX_CHOICES;
    VkResult result = device->instance.vkGetPhysicalDeviceSurfaceFormatsKHR(
        device->adapter.handle, swapchain->surface, &count, offers);
    PR_TRY(prVulkanCheck(device, result, "list a window's formats", error));
    for (uint32_t i = 0; i < count; i++) {
        swapchain->format = offers[i].format == VK_FORMAT_B8G8R8A8_UNORM ? PR_FORMAT_BGRA8 : PR_FORMAT_RGBA8;
        if (offers[i].format == prRhiVulkanFormat(swapchain->format) &&
            offers[i].colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR)
            return PR_OK;
    }
    return prFail(error, PR_ERROR_UNSUPPORTED, "the window takes neither BGRA8 nor RGBA8");
}

/* Prefers mailbox mode, which neither waits nor tears, and then immediate mode, which tears. Every driver has
 * the last resort, first-in first-out, which waits for the display. */
static VkPresentModeKHR quickestMode(const PrRhiSwapchain *swapchain) {
    const PrRhiDevice *device = swapchain->object.device;
    VkPresentModeKHR offers[MAX_CHOICES], mode = VK_PRESENT_MODE_FIFO_KHR;
    uint32_t count = MAX_CHOICES;
    if (device->instance.vkGetPhysicalDeviceSurfacePresentModesKHR(device->adapter.handle, swapchain->surface,
                                                                   &count, offers) < VK_SUCCESS)
        return mode;
    for (uint32_t i = 0; i < count && mode != VK_PRESENT_MODE_MAILBOX_KHR; i++)
        if (offers[i] == VK_PRESENT_MODE_MAILBOX_KHR || offers[i] == VK_PRESENT_MODE_IMMEDIATE_KHR)
            mode = offers[i];
    return mode;
}

static PrStatus openSurface(PrRhiSwapchain *swapchain, const PrRhiSwapchainDesc *desc, PrError *error) {
    PrRhiDevice *device = swapchain->object.device;
    if (!desc->create_surface)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a swapchain needs create_surface");
    if (!device->has_swapchain)
        return prFail(error, PR_ERROR_UNSUPPORTED,
                      "%s has no swapchain, or was opened without window extensions",
                      device->adapter.info.name);
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    VkResult result = (VkResult)desc->create_surface(desc->user, device->instance.handle, &surface);
    PR_TRY(prVulkanCheck(device, result, "create a window's surface", error));
    swapchain->surface = surface;

    VkBool32 presents = VK_FALSE;
    result = device->instance.vkGetPhysicalDeviceSurfaceSupportKHR(
        device->adapter.handle, device->queues[PR_RHI_QUEUE_MAIN].family, surface, &presents);
    PR_TRY(prVulkanCheck(device, result, "ask about a window", error));
    if (!presents)
        return prFail(error, PR_ERROR_UNSUPPORTED, "%s cannot draw on this display; choose another device",
                      device->adapter.info.name);
    swapchain->mode = desc->unsynchronized ? quickestMode(swapchain) : VK_PRESENT_MODE_FIFO_KHR;
    swapchain->stale = true;
    for (size_t i = 0; i < ACQUISITIONS; i++)
        PR_TRY(prSemaphoreCreate(device, VK_SEMAPHORE_TYPE_BINARY, &swapchain->acquisitions[i].semaphore,
                                 error));
    return chooseFormat(swapchain, error);
}

PrStatus prRhiCreateSwapchain(PrRhiDevice *device, const PrRhiSwapchainDesc *desc, PrRhiSwapchain **swapchain,
                              PrError *error) {
    *swapchain = prObjectNew(device, sizeof **swapchain, releaseSwapchain);
    PrStatus status = *swapchain ? openSurface(*swapchain, desc, error) : prOutOfMemory(error);
    *swapchain = prObjectUnlessFailed(*swapchain, status);
    return status;
}

void prRhiDestroySwapchain(PrRhiSwapchain *swapchain) {
    prObjectFree(swapchain); /* now, since its window is about to go */
}

static PrStatus adoptImages(PrRhiSwapchain *swapchain, const PrTextureDesc *desc, PrError *error) {
    PrRhiDevice *device = swapchain->object.device;
    VkImage handles[MAX_IMAGES] = {0};
    uint32_t count = 0;
    VkResult result = device->vk.vkGetSwapchainImagesKHR(device->handle, swapchain->handle, &count, NULL);
    if (count > MAX_IMAGES)
        return prFail(error, PR_ERROR_LIMIT, "the window has %u images; the most is %d", count, MAX_IMAGES);
    if (result == VK_SUCCESS)
        result = device->vk.vkGetSwapchainImagesKHR(device->handle, swapchain->handle, &count, handles);
    PR_TRY(prVulkanCheck(device, result, "get a window's images", error));
    for (uint32_t i = 0; i < count; i++) {
        PR_TRY(prRhiAdoptTexture(device, handles[i], desc, &swapchain->images[i].texture, error));
        PR_TRY(prSemaphoreCreate(device, VK_SEMAPHORE_TYPE_BINARY, &swapchain->images[i].drawn, error));
    }
    swapchain->stale = false;
    return PR_OK;
}

/* Leaves the swapchain stale while the window has no area. */
static PrStatus rebuild(PrRhiSwapchain *swapchain, PrError *error) {
    PrRhiDevice *device = swapchain->object.device;
    dropImages(swapchain);
    VkSurfaceCapabilitiesKHR can;
    VkResult result = device->instance.vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device->adapter.handle,
                                                                                 swapchain->surface, &can);
    PR_TRY(prVulkanCheck(device, result, "ask about a window", error));
    PrTextureDesc desc = {
        .format = swapchain->format,
        .width = PR_CLAMP(swapchain->width, can.minImageExtent.width, can.maxImageExtent.width),
        .height = PR_CLAMP(swapchain->height, can.minImageExtent.height, can.maxImageExtent.height),
        .usage = PR_USAGE_COLOR_ATTACHMENT | PR_USAGE_COPY_DESTINATION |
                 (can.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_SRC_BIT ? PR_USAGE_COPY_SOURCE : 0),
    };
    if (!desc.width || !desc.height)
        return PR_OK;
    if (prImageUsage(desc.usage) & ~can.supportedUsageFlags)
        return prFail(error, PR_ERROR_UNSUPPORTED, "the window cannot be copied to");

    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = swapchain->surface,
        .minImageCount = PR_MIN(PR_MAX(can.minImageCount, WANTED_IMAGES),
                                can.maxImageCount ? can.maxImageCount : UINT32_MAX),
        .imageFormat = prRhiVulkanFormat(desc.format),
        .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
        .imageExtent = {desc.width, desc.height},
        .imageArrayLayers = 1,
        .imageUsage = prImageUsage(desc.usage),
        .preTransform = can.currentTransform,
        .compositeAlpha = can.supportedCompositeAlpha &
                          -can.supportedCompositeAlpha, /* the lowest bit: opaque, if offered */
        .presentMode = swapchain->mode,
        .clipped = VK_TRUE,
        .oldSwapchain = swapchain->handle,
    };
    result = device->vk.vkCreateSwapchainKHR(device->handle, &info, NULL, &swapchain->handle);
    device->vk.vkDestroySwapchainKHR(device->handle, info.oldSwapchain, NULL);
    if (result != VK_SUCCESS) {
        swapchain->handle = VK_NULL_HANDLE;
        return result == VK_ERROR_OUT_OF_DATE_KHR
                   ? PR_OK
                   : prVulkanCheck(device, result, "create a swapchain", error);
    }
    return adoptImages(swapchain, &desc, error);
}

/* A window that has changed is no failure. */
static PrStatus noteResult(PrRhiSwapchain *swapchain, VkResult result, const char *what, PrError *error) {
    bool changed = result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
    swapchain->stale |= changed;
    return changed ? PR_OK : prVulkanCheck(swapchain->object.device, result, what, error);
}

static PrStatus acquire(PrRhiSwapchain *swapchain, PrError *error) {
    PrRhiDevice *device = swapchain->object.device;
    if (swapchain->stale)
        PR_TRY(rebuild(swapchain, error));
    if (swapchain->stale)
        return PR_OK;
    const Acquisition *acquisition = &swapchain->acquisitions[swapchain->turn];
    PR_TRY(prRhiWait(device, PR_RHI_QUEUE_MAIN, acquisition->serial, error));
    VkResult result =
        device->vk.vkAcquireNextImageKHR(device->handle, swapchain->handle, ACQUIRE_TIMEOUT,
                                         acquisition->semaphore, VK_NULL_HANDLE, &swapchain->index);
    swapchain->acquired = result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR;
    return noteResult(swapchain, result, "get a window's next image", error);
}

PrStatus prRhiAcquireTexture(PrRhiSwapchain *swapchain, uint32_t width, uint32_t height,
                             PrRhiTexture **texture, PrError *error) {
    *texture = NULL;
    if (!width || !height)
        return PR_OK;
    swapchain->stale |= width != swapchain->width || height != swapchain->height;
    swapchain->width = width;
    swapchain->height = height;
    if (!swapchain->acquired)
        PR_TRY(acquire(swapchain, error));
    if (!swapchain->acquired && swapchain->stale) /* it was found out of date only by trying */
        PR_TRY(acquire(swapchain, error));
    if (swapchain->acquired)
        *texture = swapchain->images[swapchain->index].texture;
    return PR_OK;
}

PrStatus prSwapchainSemaphores(const PrRhiSwapchain *swapchain, VkSemaphore *acquired, VkSemaphore *drawn,
                               PrError *error) {
    if (!swapchain->acquired)
        return prFail(error, PR_ERROR_INVALID_STATE, "presenting needs a texture from prRhiAcquireTexture");
    *acquired = swapchain->acquisitions[swapchain->turn].semaphore;
    *drawn = swapchain->images[swapchain->index].drawn;
    return PR_OK;
}

PrStatus prSwapchainPresent(PrRhiSwapchain *swapchain, uint64_t serial, PrError *error) {
    PrRhiDevice *device = swapchain->object.device;
    swapchain->acquired = false;
    swapchain->acquisitions[swapchain->turn].serial = serial;
    swapchain->turn = (swapchain->turn + 1) % ACQUISITIONS;
    VkPresentInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &swapchain->images[swapchain->index].drawn,
        .swapchainCount = 1,
        .pSwapchains = &swapchain->handle,
        .pImageIndices = &swapchain->index,
    };
    VkResult result = device->vk.vkQueuePresentKHR(device->queues[PR_RHI_QUEUE_MAIN].handle, &info);
    return noteResult(swapchain, result, "show a frame", error);
}
