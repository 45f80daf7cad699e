// The textures of surfaces on the device. Each is uploaded when a picture first has it.
#ifndef RW_XR_VULKAN_SURFACES_H
#define RW_XR_VULKAN_SURFACES_H

#include "xr/vulkan_texture.h"

// Start it zeroed, and destroy it even after a failure.
typedef struct rw_vulkan_surfaces {
    rw_vulkan_sampling sampling;
    rw_vulkan_texture blank; // a shader needs one even for what has none
    rw_vulkan_texture *items;
    int count, capacity;
} rw_vulkan_surfaces;

bool rw_vulkan_surfaces_create(const rw_vulkan_device *on, rw_vulkan_commands *commands,
                               VkDescriptorSetLayout layout, rw_vulkan_surfaces *surfaces,
                               rw_error *error);
void rw_vulkan_surfaces_destroy(const rw_vulkan_device *on, rw_vulkan_surfaces *surfaces);

// NULL if it has not been uploaded.
const rw_vulkan_texture *rw_vulkan_find_surface(const rw_vulkan_surfaces *surfaces,
                                                const rw_texture *texture);

// Drops those that the stock lacks, uploads those that are new, and waits for that. No frame may be
// in flight.
bool rw_vulkan_upload_surfaces(const rw_vulkan_device *on, rw_vulkan_commands *commands,
                               const rw_stock *stock, rw_vulkan_surfaces *surfaces,
                               rw_error *error);

#endif
