// Buffers and images, each with memory of its own. Start one zeroed. Destroying it leaves it so,
// and is also what cleans up after a failure.
#ifndef RW_XR_VULKAN_MEMORY_H
#define RW_XR_VULKAN_MEMORY_H

#include <string.h>

#include "xr/vulkan_renderer.h"

typedef struct rw_vulkan_buffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    size_t size;
    void *mapped; // NULL if it is the device's alone
} rw_vulkan_buffer;

typedef struct rw_vulkan_image {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
} rw_vulkan_image;

typedef struct rw_vulkan_image_def {
    VkFormat format;
    VkImageUsageFlags usage;
    int width, height, levels, samples;
} rw_vulkan_image_def;

// One side of a barrier.
typedef struct rw_vulkan_use {
    VkImageLayout layout;
    VkPipelineStageFlags stages;
    VkAccessFlags access;
} rw_vulkan_use;

// Unless it has `size` bytes already, replaces it with a buffer that has. Nothing may be using it.
bool rw_vulkan_reserve(const rw_vulkan_device *on, rw_vulkan_buffer *buffer, size_t size,
                       VkBufferUsageFlags usage, bool is_mapped, rw_error *error);
void rw_vulkan_buffer_destroy(const rw_vulkan_device *on, rw_vulkan_buffer *buffer);

bool rw_vulkan_image_create(const rw_vulkan_device *on, const rw_vulkan_image_def *def,
                            rw_vulkan_image *image, rw_error *error);
void rw_vulkan_image_destroy(const rw_vulkan_device *on, rw_vulkan_image *image);

bool rw_vulkan_view_create(const rw_vulkan_device *on, VkImage image, VkFormat format,
                           VkImageAspectFlags aspect, VkImageView *view, rw_error *error);

// For one level of a colour image.
void rw_vulkan_barrier(VkCommandBuffer commands, VkImage image, int level, rw_vulkan_use before,
                       rw_vulkan_use after);

// Vulkan leaves a new handle undefined after a failure, so this clears it.
static inline bool rw_vulkan_check_made(VkResult result, void *handle, size_t size,
                                        const char *doing, rw_error *error) {
    if (result != VK_SUCCESS) {
        memset(handle, 0, size);
    }
    return rw_vulkan_check(result, doing, error);
}

// Calls a function whose last argument receives a new handle.
#define RW_VULKAN_MAKE(function, device, info, handle, doing, error)                               \
    rw_vulkan_check_made(function(device, info, NULL, handle), handle,                             \
                         sizeof(__typeof__(*(handle))), doing, error)

#endif
