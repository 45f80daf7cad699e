// Users' meshes and skins on the device, in one buffer. Each is uploaded when a picture first has
// it.
#ifndef RW_XR_VULKAN_MESHES_H
#define RW_XR_VULKAN_MESHES_H

#include "xr/vulkan_commands.h"

// What a mesh lacks is zero.
typedef struct rw_vulkan_corner {
    rw_vec3 position;
    int8_t normal[4];
    rw_color color;
    uint8_t is_colored; // 255, or 0 for the instance's colour
    rw_uv uv;
    rw_influence influence;
} rw_vulkan_corner;

// Its indices follow its corners. If its triangles have colours, each has corners of its own
// instead.
typedef struct rw_vulkan_mesh {
    uint64_t digest;
    uint32_t first, corner_count, index_count;
} rw_vulkan_mesh;

// Start it zeroed.
typedef struct rw_vulkan_meshes {
    rw_vulkan_buffer buffer;
    size_t used;           // in the size of a corner, as places in the buffer are
    rw_vulkan_mesh *items; // in order of digest
    int count, capacity;
} rw_vulkan_meshes;

// NULL if it has not been uploaded.
const rw_vulkan_mesh *rw_vulkan_find_mesh(const rw_vulkan_meshes *meshes, const rw_mesh *mesh);

// Uploads those that are new, and waits for that. If they do not fit, those that the stock lacks
// are dropped. No frame may be in flight.
bool rw_vulkan_upload_meshes(const rw_vulkan_device *on, rw_vulkan_commands *commands,
                             const rw_stock *stock, rw_vulkan_meshes *meshes, rw_error *error);

// The buffer must be bound, for both corners and indices.
void rw_vulkan_draw_mesh(VkCommandBuffer commands, const rw_vulkan_mesh *mesh, uint32_t instance);

void rw_vulkan_meshes_destroy(const rw_vulkan_device *on, rw_vulkan_meshes *meshes);

#endif
