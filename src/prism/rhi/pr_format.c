/* Prism's formats and image layouts as Vulkan's, and what a device can do with each format. */
#include "rhi/pr_vulkan.h"

static const VkFormat plain_formats[] = {
    [PR_FORMAT_R8] = VK_FORMAT_R8_UNORM,
    [PR_FORMAT_RG8] = VK_FORMAT_R8G8_UNORM,
    [PR_FORMAT_RGBA8] = VK_FORMAT_R8G8B8A8_UNORM,
    [PR_FORMAT_RGBA8_SRGB] = VK_FORMAT_R8G8B8A8_SRGB,
    [PR_FORMAT_BGRA8] = VK_FORMAT_B8G8R8A8_UNORM,
    [PR_FORMAT_BGRA8_SRGB] = VK_FORMAT_B8G8R8A8_SRGB,
    [PR_FORMAT_RGBA16] = VK_FORMAT_R16G16B16A16_UNORM,
    [PR_FORMAT_R16F] = VK_FORMAT_R16_SFLOAT,
    [PR_FORMAT_RG16F] = VK_FORMAT_R16G16_SFLOAT,
    [PR_FORMAT_RGBA16F] = VK_FORMAT_R16G16B16A16_SFLOAT,
    [PR_FORMAT_R32F] = VK_FORMAT_R32_SFLOAT,
    [PR_FORMAT_RG32F] = VK_FORMAT_R32G32_SFLOAT,
    [PR_FORMAT_RGBA32F] = VK_FORMAT_R32G32B32A32_SFLOAT,
    [PR_FORMAT_D16] = VK_FORMAT_D16_UNORM,
    [PR_FORMAT_D32F] = VK_FORMAT_D32_SFLOAT,
    [PR_FORMAT_D24_S8] = VK_FORMAT_D24_UNORM_S8_UINT,
    [PR_FORMAT_D32F_S8] = VK_FORMAT_D32_SFLOAT_S8_UINT,
};

_Static_assert(PR_FORMAT_ASTC_12X12_SRGB - PR_FORMAT_BC1_RGB ==
                   VK_FORMAT_ASTC_12x12_SRGB_BLOCK - VK_FORMAT_BC1_RGB_UNORM_BLOCK,
               "the block formats are listed in Vulkan's order");

VkFormat prRhiVulkanFormat(PrFormat format) {
    if (!prFormatInfo(format))
        return VK_FORMAT_UNDEFINED;
    if (format < PR_FORMAT_BC1_RGB)
        return plain_formats[format];
    return (VkFormat)(VK_FORMAT_BC1_RGB_UNORM_BLOCK + (format - PR_FORMAT_BC1_RGB));
}

static const struct {
    PrUsage usage;
    VkImageUsageFlags image_usage;
    VkFormatFeatureFlags feature;
} usages[] = {
    {PR_USAGE_SAMPLED, VK_IMAGE_USAGE_SAMPLED_BIT, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT},
    {PR_USAGE_STORAGE, VK_IMAGE_USAGE_STORAGE_BIT, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT},
    {PR_USAGE_COLOR_ATTACHMENT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT},
    {PR_USAGE_DEPTH_ATTACHMENT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
     VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT},
    {PR_USAGE_COPY_SOURCE, VK_IMAGE_USAGE_TRANSFER_SRC_BIT, VK_FORMAT_FEATURE_TRANSFER_SRC_BIT},
    {PR_USAGE_COPY_DESTINATION, VK_IMAGE_USAGE_TRANSFER_DST_BIT, VK_FORMAT_FEATURE_TRANSFER_DST_BIT},
};

VkImageUsageFlags prImageUsage(PrUsage usage) {
    VkImageUsageFlags flags = 0;
    for (size_t i = 0; i < PR_COUNT(usages); i++)
        flags |= usage & usages[i].usage ? usages[i].image_usage : 0;
    return flags;
}

static VkFormatFeatureFlags features(const PrRhiDevice *device, PrFormat format) {
    VkFormatProperties properties = {0};
    if (prFormatInfo(format))
        device->instance.vkGetPhysicalDeviceFormatProperties(device->adapter.handle,
                                                             prRhiVulkanFormat(format), &properties);
    return properties.optimalTilingFeatures;
}

PrUsage prRhiFormatUsage(PrRhiDevice *device, PrFormat format) {
    VkFormatFeatureFlags has = features(device, format);
    PrUsage usage = has ? PR_USAGE_BOTH_QUEUES : 0;
    for (size_t i = 0; i < PR_COUNT(usages); i++)
        usage |= has & usages[i].feature ? usages[i].usage : 0;
    return usage;
}

bool prRhiFormatFilters(PrRhiDevice *device, PrFormat format) {
    return features(device, format) & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
}

VkImageLayout prRhiVulkanLayout(PrFormat format, PrAccess access) {
    const PrFormatInfo *info = prFormatInfo(format);
    switch (access) {
    case PR_ACCESS_NONE: return VK_IMAGE_LAYOUT_UNDEFINED;
    case PR_ACCESS_SAMPLED:
    case PR_ACCESS_DEPTH_READ:
    case PR_ACCESS_SAMPLED | PR_ACCESS_DEPTH_READ:
        return info && info->depth ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL
                                   : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    case PR_ACCESS_COLOR_ATTACHMENT: return VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    case PR_ACCESS_DEPTH_ATTACHMENT: return VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    case PR_ACCESS_COPY_SOURCE: return VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    case PR_ACCESS_COPY_DESTINATION: return VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    case PR_ACCESS_PRESENT: return VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
    default: return VK_IMAGE_LAYOUT_GENERAL;
    }
}
