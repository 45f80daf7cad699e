// The panel's pixels on the device, with the smaller copies that keep far text from shimmering.
#ifndef RW_XR_VULKAN_TEXTURE_H
#define RW_XR_VULKAN_TEXTURE_H

#include "xr/vulkan_memory.h"

typedef struct rw_vulkan_texture {
    VkSampler sampler;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    rw_vulkan_image image;
    int width, height; // 0 while there is no image
    bool is_filled;    // by a frame that was submitted, with the pixels of `stamp`
    uint64_t stamp;
} rw_vulkan_texture;

// Start it zeroed, and destroy it even after a failure.
bool rw_vulkan_texture_create(const rw_vulkan_device *on, VkDescriptorSetLayout layout,
                              rw_vulkan_texture *texture, rw_error *error);
void rw_vulkan_texture_destroy(const rw_vulkan_device *on, rw_vulkan_texture *texture);

// No frame in flight may be using it.
bool rw_vulkan_texture_resize(const rw_vulkan_device *on, rw_vulkan_texture *texture, int width,
                              int height, rw_error *error);

// Records a copy of all its pixels, after earlier frames have read the old ones.
void rw_vulkan_texture_fill(const rw_vulkan_texture *texture, VkCommandBuffer commands,
                            VkBuffer pixels);

#endif
