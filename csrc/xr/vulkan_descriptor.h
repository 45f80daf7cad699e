// What shows a shader one image or one buffer. Start it zeroed, and destroy it even after a
// failure.
#ifndef RW_XR_VULKAN_DESCRIPTOR_H
#define RW_XR_VULKAN_DESCRIPTOR_H

#include "xr/vulkan_memory.h"

typedef struct rw_vulkan_descriptor {
    VkDescriptorPool pool;
    VkDescriptorSet set;
} rw_vulkan_descriptor;

// Give it an image or a buffer. It makes the set if there is none. No frame may be using it.
bool rw_vulkan_describe(const rw_vulkan_device *on, VkDescriptorSetLayout layout,
                        const VkDescriptorImageInfo *image, const VkDescriptorBufferInfo *buffer,
                        rw_vulkan_descriptor *descriptor, rw_error *error);

void rw_vulkan_descriptor_destroy(const rw_vulkan_device *on, rw_vulkan_descriptor *descriptor);

#endif
