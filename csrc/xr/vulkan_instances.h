// From a draw list to instances: those that either eye may see, grouped by model.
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

typedef struct rw_vulkan_instance {
    rw_vec3 centre; // from the first eye, so that a far corner of the world does not tremble
    rw_quat rotation;
    rw_vec3 scale;
    float shaft; // half the length of a capsule's straight part
    rw_color color;
    uint8_t rim; // 255 if it darkens towards its outline, or if it is a mesh that is painted
} rw_vulkan_instance;

// `models` is scratch memory, and it and `instances` have room for every item. Those of a model are
// from its place in `starts` up to the next. Users' meshes come last, in the order of their items,
// which are left with RW_USERS_MODEL in `models`.
#define RW_USERS_MODEL RW_MODEL_COUNT
void rw_vulkan_gather(const rw_vulkan_picture *picture, const rw_sight sights[RW_EYE_COUNT],
                      uint8_t *models, rw_vulkan_instance *instances,
                      uint32_t starts[RW_MODEL_COUNT + 1]);

#endif
