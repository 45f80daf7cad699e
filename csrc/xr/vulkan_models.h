// The triangles of everything that a draw list can name, in one buffer that is uploaded once.
#ifndef RW_XR_VULKAN_MODELS_H
#define RW_XR_VULKAN_MODELS_H

#include "xr/vulkan_commands.h"

// Each round shape has this many models, each with twice the segments of the last.
#define RW_DETAIL_COUNT 4
#define RW_FEWEST_SEGMENTS 12

// The built-in meshes come first.
#define RW_MODEL_COUNT (RW_MESH_BUILTIN_COUNT + (RW_PRIMITIVE_COUNT - 1) * RW_DETAIL_COUNT)

static inline int rw_round_model(int kind, int detail) {
    return RW_MESH_BUILTIN_COUNT + (kind - RW_SHAPE_SPHERE) * RW_DETAIL_COUNT + detail;
}

typedef struct rw_vulkan_vertex {
    rw_vec3 position; // within the cube from -1 to 1
    float end;        // -1 and 1 on the caps of a capsule, which move apart along Z; else 0
    rw_vec3 normal;
} rw_vulkan_vertex;

typedef struct rw_vulkan_model {
    uint32_t first_index, index_count;
} rw_vulkan_model;

typedef struct rw_vulkan_models {
    rw_vulkan_buffer buffer; // vertices, then 32-bit indices
    size_t index_offset;
    rw_vulkan_model items[RW_MODEL_COUNT];
} rw_vulkan_models;

// Waits for the upload. The caller destroys the buffer, even after a failure.
bool rw_vulkan_upload_models(const rw_vulkan_device *on, rw_vulkan_commands *commands,
                             rw_vulkan_models *models, rw_error *error);

#endif
