// From a draw list to instances: those that either eye may see, grouped by texture and model.
#ifndef RW_XR_VULKAN_INSTANCES_H
#define RW_XR_VULKAN_INSTANCES_H

#include "xr/vulkan_models.h"

// An eye in the world.
typedef struct rw_sight {
    rw_vec3 position;
    rw_axes axes;
    float left, right, up, down; // tangents
    float focal_length;          // in pixels
} rw_sight;

// These two are as shaders/instance.glsl has them.
enum {
    RW_INSTANCE_IS_PAINTED = 1,
    RW_INSTANCE_IS_TEXTURED = 2,
    RW_INSTANCE_HAS_UVS = 4,
    RW_INSTANCE_IS_SKIN = 8
};

typedef struct rw_vulkan_instance {
    rw_vec3 centre; // from the first eye, so that a far corner of the world does not tremble
    rw_quat rotation;
    rw_vec3 scale;
    float shaft; // half the length of a capsule's straight part
    rw_color color;
    uint8_t rim;            // 255 if it darkens towards its outline
    rw_vec3 texture_offset; // in the texture's sides
    float texture_scale;    // sides in a metre
    uint32_t first_bone, flags;
} rw_vulkan_instance;

// As shaders/mesh.vert has it.
typedef struct rw_vulkan_bone {
    rw_vec3 position; // from the first eye
    float unused;
    rw_quat rotation;
} rw_vulkan_bone;

// There is a group for each model with each of a picture's textures, counting none as the first.
// A last group has the stock's meshes, in the order of their items. Start it zeroed; it keeps its
// memory from frame to frame.
typedef struct rw_vulkan_groups {
    int *of_items;  // or one more than the last, for an item that is not drawn
    uint32_t *ends; // of each among the instances
    int mesh_group, item_capacity, group_capacity;
} rw_vulkan_groups;

static inline uint32_t rw_vulkan_group_start(const rw_vulkan_groups *groups, int group) {
    return group > 0 ? groups->ends[group - 1] : 0;
}

// Call it before gathering a picture.
bool rw_vulkan_groups_reserve(rw_vulkan_groups *groups, const rw_vulkan_picture *picture,
                              rw_error *error);
void rw_vulkan_groups_free(rw_vulkan_groups *groups);

// The arrays have room for all the picture's items and bones.
void rw_vulkan_gather(const rw_vulkan_picture *picture, const rw_sight sights[RW_EYE_COUNT],
                      rw_vulkan_groups *groups, rw_vulkan_instance *instances,
                      rw_vulkan_bone *bones);

#endif
