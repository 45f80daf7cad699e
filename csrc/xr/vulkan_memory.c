#include "xr/vulkan_memory.h"

#define MAPPABLE (VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)

// Every buffer has a mappable type, and every buffer and image one that is the device's own.
static bool allocate(const rw_vulkan_device *on, VkMemoryRequirements needs, bool is_mapped,
                     VkDeviceMemory *memory, rw_error *error) {
    VkMemoryPropertyFlags wanted = is_mapped ? MAPPABLE : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(on->physical, &kinds);
    for (uint32_t type = 0; type < kinds.memoryTypeCount; type++) {
        if ((needs.memoryTypeBits >> type & 1U) != 0 &&
            (kinds.memoryTypes[type].propertyFlags & wanted) == wanted) {
            VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                         type};
            return RW_VULKAN_MAKE(vkAllocateMemory, on->device, &info, memory, "allocate memory",
                                  error);
        }
    }
    return rw_vulkan_check(VK_ERROR_FEATURE_NOT_PRESENT, "find a kind of memory", error);
}

bool rw_vulkan_reserve(const rw_vulkan_device *on, rw_vulkan_buffer *buffer, size_t size,
                       VkBufferUsageFlags usage, bool is_mapped, rw_error *error) {
    if (size <= buffer->size) {
        return true;
    }
    rw_vulkan_buffer_destroy(on, buffer);
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    if (!RW_VULKAN_MAKE(vkCreateBuffer, on->device, &info, &buffer->buffer, "make a buffer",
                        error)) {
        return false;
    }
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(on->device, buffer->buffer, &needs);
    bool made = allocate(on, needs, is_mapped, &buffer->memory, error) &&
                rw_vulkan_check(vkBindBufferMemory(on->device, buffer->buffer, buffer->memory, 0),
                                "bind a buffer", error) &&
                (!is_mapped || rw_vulkan_check(vkMapMemory(on->device, buffer->memory, 0,
                                                           VK_WHOLE_SIZE, 0, &buffer->mapped),
                                               "map a buffer", error));
    buffer->size = made ? size : 0;
    return made;
}

void rw_vulkan_buffer_destroy(const rw_vulkan_device *on, rw_vulkan_buffer *buffer) {
    vkDestroyBuffer(on->device, buffer->buffer, NULL);
    vkFreeMemory(on->device, buffer->memory, NULL);
    *buffer = (rw_vulkan_buffer){0};
}

bool rw_vulkan_view_create(const rw_vulkan_device *on, VkImage image, VkFormat format,
                           VkImageAspectFlags aspect, VkImageView *view, rw_error *error) {
    VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format,
                                  .subresourceRange = {aspect, 0, VK_REMAINING_MIP_LEVELS, 0, 1}};
    return RW_VULKAN_MAKE(vkCreateImageView, on->device, &info, view, "view an image", error);
}

bool rw_vulkan_image_create(const rw_vulkan_device *on, const rw_vulkan_image_def *def,
                            rw_vulkan_image *image, rw_error *error) {
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = def->format,
                              .extent = {(uint32_t)def->width, (uint32_t)def->height, 1},
                              .mipLevels = (uint32_t)def->levels,
                              .arrayLayers = 1,
                              .samples = (VkSampleCountFlagBits)def->samples,
                              .usage = def->usage};
    if (!RW_VULKAN_MAKE(vkCreateImage, on->device, &info, &image->image, "make an image", error)) {
        return false;
    }
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(on->device, image->image, &needs);
    bool is_depth = (def->usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT) != 0;
    return allocate(on, needs, false, &image->memory, error) &&
           rw_vulkan_check(vkBindImageMemory(on->device, image->image, image->memory, 0),
                           "bind an image", error) &&
           rw_vulkan_view_create(on, image->image, def->format,
                                 is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
                                 &image->view, error);
}

void rw_vulkan_image_destroy(const rw_vulkan_device *on, rw_vulkan_image *image) {
    vkDestroyImageView(on->device, image->view, NULL);
    vkDestroyImage(on->device, image->image, NULL);
    vkFreeMemory(on->device, image->memory, NULL);
    *image = (rw_vulkan_image){0};
}

void rw_vulkan_barrier(VkCommandBuffer commands, VkImage image, int level, rw_vulkan_use before,
                       rw_vulkan_use after) {
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = before.access,
        .dstAccessMask = after.access,
        .oldLayout = before.layout,
        .newLayout = after.layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, (uint32_t)level, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, before.stages, after.stages, 0, 0, NULL, 0, NULL, 1, &barrier);
}
