#include "xr/vulkan_instances.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

#define UNSEEN (-1)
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

static bool is_mesh_seen(const rw_plain_item *item, const rw_stock *stock,
                         const frustum views[RW_EYE_COUNT]) {
    if (item->mesh < 0 || item->mesh >= stock->mesh_count) {
        return false;
    }
    const rw_mesh *mesh = stock->meshes[item->mesh];
    bool is_skin = mesh->influences != NULL;
    if (is_skin &&
        (item->first_bone < 0 || item->first_bone > stock->bone_count - mesh->bone_count)) {
        return false;
    }
    rw_vec3 centre = item->shape.pose.position;
    float radius = rw_length(is_skin ? item->shape.half : rw_bounds_reach(mesh->bounds));
    return may_see(&views[0], centre, radius) || may_see(&views[1], centre, radius);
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

static int group_for(const rw_plain_item *item, const rw_stock *stock, int mesh_group,
                     const frustum views[RW_EYE_COUNT], const rw_sight *sight) {
    if (item->texture < 0 || item->texture > stock->texture_count) {
        return mesh_group + 1;
    }
    if (item->shape.kind == RW_SHAPE_MESH) {
        return is_mesh_seen(item, stock, views) ? mesh_group : mesh_group + 1;
    }
    int model = model_for(item, views, sight);
    return model != UNSEEN ? item->texture * RW_MODEL_COUNT + model : mesh_group + 1;
}

// Whole repeats are dropped, which leaves the shader's floats their precision.
static void lay_texture(const rw_plain_item *item, rw_vulkan_instance *instance) {
    instance->texture_scale = item->texture_size > 0.0f ? 1.0f / item->texture_size : 1.0f;
    rw_vec3 sides = rw_scale(item->texture_offset, instance->texture_scale);
    instance->texture_offset =
        rw_sub(sides, rw_v3(floorf(sides.x), floorf(sides.y), floorf(sides.z)));
    instance->flags |= RW_INSTANCE_IS_TEXTURED;
}

static void fit_mesh(const rw_plain_item *item, const rw_mesh *mesh, rw_vulkan_instance *instance) {
    instance->flags |= item->is_painted ? RW_INSTANCE_IS_PAINTED : 0;
    instance->flags |= mesh->uvs != NULL ? RW_INSTANCE_HAS_UVS : 0;
    if (mesh->influences != NULL) {
        instance->flags |= RW_INSTANCE_IS_SKIN;
        instance->rim = mesh->normals != NULL ? UINT8_MAX : 0;
        instance->first_bone = (uint32_t)item->first_bone;
        instance->scale = rw_v3(item->skin_scale, item->skin_scale, item->skin_scale);
    }
}

static rw_vulkan_instance instance_of(const rw_plain_item *item, const rw_stock *stock,
                                      rw_vec3 origin) {
    const rw_plain_shape *shape = &item->shape;
    int kind = item->mesh == RW_NO_MESH ? shape->kind : RW_SHAPE_BOX;
    rw_vec3 scale = shape->half;
    scale.z = kind == RW_SHAPE_CAPSULE ? scale.x : scale.z;
    rw_vulkan_instance instance = {
        .centre = rw_sub(shape->pose.position, origin),
        .rotation = shape->pose.rotation,
        .scale = scale,
        .shaft = shape->half.z - scale.z,
        .color = item->color,
        .rim = kind == RW_SHAPE_SPHERE || kind == RW_SHAPE_CAPSULE ? UINT8_MAX : 0};
    if (item->texture != 0) {
        lay_texture(item, &instance);
    }
    if (shape->kind == RW_SHAPE_MESH) {
        fit_mesh(item, stock->meshes[item->mesh], &instance);
    }
    return instance;
}

bool rw_vulkan_groups_reserve(rw_vulkan_groups *groups, const rw_vulkan_picture *picture,
                              rw_error *error) {
    int *of_items = rw_reserve(groups->of_items, &groups->item_capacity, picture->item_count,
                               sizeof *of_items, error);
    if (of_items == NULL) {
        return false;
    }
    groups->of_items = of_items;
    groups->mesh_group = (picture->stock.texture_count + 1) * RW_MODEL_COUNT;
    uint32_t *ends = rw_reserve(groups->ends, &groups->group_capacity, groups->mesh_group + 2,
                                sizeof *ends, error);
    groups->ends = ends != NULL ? ends : groups->ends;
    return ends != NULL;
}

void rw_vulkan_groups_free(rw_vulkan_groups *groups) {
    free(groups->of_items);
    free(groups->ends);
}

// Leaves each group's end at its start, from where it grows as the group is filled.
static void lay_out(const rw_vulkan_picture *picture, const rw_sight sights[RW_EYE_COUNT],
                    rw_vulkan_groups *groups) {
    const frustum views[RW_EYE_COUNT] = {frustum_of(&sights[0]), frustum_of(&sights[1])};
    memset(groups->ends, 0, (size_t)(groups->mesh_group + 2) * sizeof *groups->ends);
    for (int i = 0; i < picture->item_count; i++) {
        groups->of_items[i] =
            group_for(&picture->items[i], &picture->stock, groups->mesh_group, views, &sights[0]);
        groups->ends[groups->of_items[i]]++;
    }
    uint32_t start = 0;
    for (int group = 0; group <= groups->mesh_group; group++) {
        uint32_t count = groups->ends[group];
        groups->ends[group] = start;
        start += count;
    }
}

void rw_vulkan_gather(const rw_vulkan_picture *picture, const rw_sight sights[RW_EYE_COUNT],
                      rw_vulkan_groups *groups, rw_vulkan_instance *instances,
                      rw_vulkan_bone *bones) {
    const rw_stock *stock = &picture->stock;
    rw_vec3 origin = sights[0].position;
    lay_out(picture, sights, groups);
    for (int i = 0; i < picture->item_count; i++) {
        int group = groups->of_items[i];
        if (group <= groups->mesh_group) {
            instances[groups->ends[group]++] = instance_of(&picture->items[i], stock, origin);
        }
    }
    for (int i = 0; i < stock->bone_count; i++) {
        rw_pose bone = stock->bones[i];
        bones[i] = (rw_vulkan_bone){rw_sub(bone.position, origin), 0.0f, bone.rotation};
    }
}
