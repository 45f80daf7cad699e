// A picture on the device that shaders read, with the smaller copies that keep it from shimmering.
#ifndef RW_XR_VULKAN_TEXTURE_H
#define RW_XR_VULKAN_TEXTURE_H

#include "xr/vulkan_commands.h"
#include "xr/vulkan_descriptor.h"

// Start it zeroed, and destroy it even after a failure.
typedef struct rw_vulkan_texture {
    rw_vulkan_descriptor descriptor;
    rw_vulkan_image image;
    int width, height;
    bool is_filled; // by commands that were submitted, with the pixels of `stamp`
    uint64_t stamp;
} rw_vulkan_texture;

// How some textures are read. Start it zeroed, and destroy it even after a failure.
typedef struct rw_vulkan_sampling {
    VkSampler sampler;
    VkDescriptorSetLayout layout; // not its own
} rw_vulkan_sampling;

// A surface's textures repeat, and the panel's does not.
bool rw_vulkan_sampling_create(const rw_vulkan_device *on, VkDescriptorSetLayout layout,
                               bool is_for_surfaces, rw_vulkan_sampling *sampling, rw_error *error);

// A copy of one of the core's, whose key becomes its stamp. It waits for the upload.
bool rw_vulkan_texture_upload(const rw_vulkan_device *on, rw_vulkan_commands *commands,
                              rw_vulkan_sampling sampling, const rw_texture *source,
                              rw_vulkan_texture *texture, rw_error *error);

// An empty one for the panel.
bool rw_vulkan_texture_create(const rw_vulkan_device *on, rw_vulkan_sampling sampling, int width,
                              int height, rw_vulkan_texture *texture, rw_error *error);

// Records a copy of all the panel's pixels, after earlier frames have read the old ones.
void rw_vulkan_texture_fill(const rw_vulkan_texture *texture, VkCommandBuffer commands,
                            VkBuffer pixels);

void rw_vulkan_texture_destroy(const rw_vulkan_device *on, rw_vulkan_texture *texture);

#endif
