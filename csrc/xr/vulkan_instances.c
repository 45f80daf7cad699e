#include "xr/vulkan_instances.h"

#include <string.h>

#define UNSEEN (RW_USERS_MODEL + 1)
#define SIDE_COUNT 4

// A circle of this radius in pixels is within a fifth of a pixel of the coarsest model. Twice the
// segments serve four times the radius.
#define COARSEST_RADIUS 6.0f

// The unit normals of a frustum's sides, which point inwards.
typedef struct frustum {
    rw_vec3 apex, sides[SIDE_COUNT];
} frustum;

static rw_vec3 side_normal(const rw_sight *sight, rw_vec3 inwards, float tangent) {
    return rw_scale(rw_add_scaled(inwards, sight->axes.x, tangent), 1.0f / hypotf(1.0f, tangent));
}

static frustum frustum_of(const rw_sight *sight) {
    rw_axes axes = sight->axes;
    return (frustum){sight->position,
                     {side_normal(sight, rw_negate(axes.y), -sight->left),
                      side_normal(sight, axes.y, sight->right),
                      side_normal(sight, rw_negate(axes.z), sight->up),
                      side_normal(sight, axes.z, -sight->down)}};
}

static bool may_see(const frustum *view, rw_vec3 centre, float radius) {
    rw_vec3 offset = rw_sub(centre, view->apex);
    bool is_inside = true;
    for (int i = 0; i < SIDE_COUNT; i++) {
        is_inside &= rw_dot(offset, view->sides[i]) >= -radius;
    }
    return is_inside;
}

// The CPU cameras pass over the same items.
static bool is_drawable(const rw_plain_item *item, float radius) {
    const rw_plain_shape *shape = &item->shape;
    float sum = radius + rw_dot(shape->pose.position, shape->pose.position) +
                rw_quat_dot(shape->pose.rotation, shape->pose.rotation);
    return isfinite(sum) && shape->half.x > 0.0f && shape->half.y > 0.0f && shape->half.z > 0.0f &&
           shape->kind >= 0 && rw_is_primitive(shape->kind) && item->mesh >= RW_NO_MESH &&
           item->mesh < RW_MESH_BUILTIN_COUNT;
}

static int detail_for(const rw_plain_shape *shape, const rw_sight *sight) {
    rw_vec3 half = shape->half;
    float across = rw_max(half.x, half.y), longest = rw_max(across, half.z);
    float radius = shape->kind == RW_SHAPE_SPHERE ? longest : across;
    float nearest = rw_distance(shape->pose.position, sight->position) - longest;
    float served = COARSEST_RADIUS * rw_max(nearest, radius);
    int detail = 0;
    for (; detail < RW_DETAIL_COUNT - 1 && radius * sight->focal_length > served; detail++) {
        served *= 4.0f;
    }
    return detail;
}

static int model_for_mesh(const rw_plain_item *item, const rw_mesh_list *meshes,
                          const frustum views[RW_EYE_COUNT]) {
    if (meshes == NULL || item->mesh < 0 || item->mesh >= meshes->count) {
        return UNSEEN;
    }
    rw_vec3 centre = item->shape.pose.position;
    float radius = rw_length(rw_bounds_reach(meshes->items[item->mesh]->bounds));
    return may_see(&views[0], centre, radius) || may_see(&views[1], centre, radius) ? RW_USERS_MODEL
                                                                                    : UNSEEN;
}

static int model_for(const rw_plain_item *item, const frustum views[RW_EYE_COUNT],
                     const rw_sight *sight) {
    const rw_plain_shape *shape = &item->shape;
    float radius = rw_length(shape->half);
    if (!is_drawable(item, radius) || (!may_see(&views[0], shape->pose.position, radius) &&
                                       !may_see(&views[1], shape->pose.position, radius))) {
        return UNSEEN;
    }
    if (item->mesh != RW_NO_MESH) {
        return item->mesh;
    }
    return shape->kind == RW_SHAPE_BOX ? RW_MESH_BOX
                                       : rw_round_model(shape->kind, detail_for(shape, sight));
}

static rw_vulkan_instance instance_of(const rw_plain_item *item, rw_vec3 origin) {
    const rw_plain_shape *shape = &item->shape;
    int kind = item->mesh == RW_NO_MESH ? shape->kind : RW_SHAPE_BOX;
    rw_vec3 scale = shape->half;
    scale.z = kind == RW_SHAPE_CAPSULE ? scale.x : scale.z;
    return (rw_vulkan_instance){.centre = rw_sub(shape->pose.position, origin),
                                .rotation = shape->pose.rotation,
                                .scale = scale,
                                .shaft = shape->half.z - scale.z,
                                .color = item->color,
                                .rim = kind == RW_SHAPE_SPHERE || kind == RW_SHAPE_CAPSULE ||
                                               (shape->kind == RW_SHAPE_MESH && item->is_painted)
                                           ? UINT8_MAX
                                           : 0};
}

void rw_vulkan_gather(const rw_vulkan_picture *picture, const rw_sight sights[RW_EYE_COUNT],
                      uint8_t *models, rw_vulkan_instance *instances,
                      uint32_t starts[RW_MODEL_COUNT + 1]) {
    const frustum views[RW_EYE_COUNT] = {frustum_of(&sights[0]), frustum_of(&sights[1])};
    uint32_t counts[UNSEEN + 1] = {0}, next[RW_USERS_MODEL + 1];
    const rw_plain_item *items = picture->items;
    int count = picture->item_count;
    for (int i = 0; i < count; i++) {
        models[i] = (uint8_t)(items[i].shape.kind == RW_SHAPE_MESH
                                  ? model_for_mesh(&items[i], picture->meshes, views)
                                  : model_for(&items[i], views, &sights[0]));
        counts[models[i]]++;
    }
    starts[0] = 0;
    for (int model = 0; model < RW_MODEL_COUNT; model++) {
        starts[model + 1] = starts[model] + counts[model];
    }
    memcpy(next, starts, sizeof next);
    for (int i = 0; i < count; i++) {
        if (models[i] != UNSEEN) {
            instances[next[models[i]]++] = instance_of(&items[i], sights[0].position);
        }
    }
}
