// Users' meshes on the device, in one buffer. Each is uploaded when a picture first has it.
#ifndef RW_XR_VULKAN_MESHES_H
#define RW_XR_VULKAN_MESHES_H

#include "xr/vulkan_commands.h"

// A triangle has three of its own, since it has one colour.
typedef struct rw_vulkan_corner {
    rw_vec3 position;
    rw_color color;
    uint8_t is_colored; // 255, or 0 for the instance's colour
} rw_vulkan_corner;

typedef struct rw_vulkan_mesh {
    uint64_t digest;
    uint32_t first, count; // corners
} rw_vulkan_mesh;

// Start it zeroed.
typedef struct rw_vulkan_meshes {
    rw_vulkan_buffer buffer;
    size_t used;           // corners
    rw_vulkan_mesh *items; // in order of digest
    int count, capacity;
} rw_vulkan_meshes;

// NULL if it has not been uploaded.
const rw_vulkan_mesh *rw_vulkan_find_mesh(const rw_vulkan_meshes *meshes, const rw_mesh *mesh);

// Uploads those that are new, and waits for that. If they do not fit, those that the list lacks
// are dropped. No frame may be in flight.
bool rw_vulkan_upload_meshes(const rw_vulkan_device *on, rw_vulkan_commands *commands,
                             const rw_mesh_list *list, rw_vulkan_meshes *meshes, rw_error *error);

void rw_vulkan_meshes_destroy(const rw_vulkan_device *on, rw_vulkan_meshes *meshes);

#endif
