/* For an application that uses Vulkan itself: its device and images in Prism, and Prism's in its hands.
 * This is the only public header that needs Vulkan's. */
#ifndef PRISM_PR_RHI_VULKAN_H
#define PRISM_PR_RHI_VULKAN_H

#include <vulkan/vulkan_core.h>

#include <prism/pr_rhi.h>

PR_BEGIN_DECLS

typedef struct PrRhiVulkanDevice {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue; /* for graphics and compute; do not use it while a call into Prism may submit or wait */
    uint32_t queue_family;
} PrRhiVulkanDevice;

/* The instance and device are of Vulkan 1.3, with these features on: synchronization2, dynamicRendering,
 * maintenance4, timelineSemaphore, hostQueryReset and shaderStorageImageWriteWithoutFormat. They stay the
 * application's, and must outlive `device`, which has no transfer queue and no swapchain. */
PR_API PrStatus prRhiAdoptDevice(const PrRhiVulkanDevice *vulkan, PrRhiDevice **device, PrError *error);

/* `desc` says how the image was made. It stays the application's, and must outlive the commands that use
 * it. It is taken and left in the layouts that prRhiVulkanLayout gives. */
PR_API PrStatus prRhiAdoptTexture(PrRhiDevice *device, VkImage image, const PrTextureDesc *desc,
                                  PrRhiTexture **texture, PrError *error);

PR_API PrRhiVulkanDevice prRhiVulkanDevice(const PrRhiDevice *device);
PR_API VkImage prRhiVulkanImage(const PrRhiTexture *texture);
PR_API VkBuffer prRhiVulkanBuffer(const PrRhiBuffer *buffer);
PR_API VkCommandBuffer prRhiVulkanCommandBuffer(const PrRhiCommandList *list);
PR_API VkFormat prRhiVulkanFormat(PrFormat format);
PR_API VkImageLayout prRhiVulkanLayout(PrFormat format, PrAccess access);

PR_END_DECLS

#endif
