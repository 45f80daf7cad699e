// The convex primitives that bodies are made of, and their bounding boxes.
#ifndef RW_BASE_SHAPE_H
#define RW_BASE_SHAPE_H

#include <stddef.h>
#include <stdint.h>

#include "base/pose.h"

// Bodies and replicants share one space of ids, from 1. Zero is nothing.
typedef int32_t rw_id;

typedef struct rw_color {
    uint8_t red, green, blue; // sRGB
} rw_color;

typedef enum rw_shape_kind {
    RW_SHAPE_BOX,
    RW_SHAPE_SPHERE,
    RW_SHAPE_CAPSULE,
    RW_SHAPE_CYLINDER,
    RW_SHAPE_KIND_COUNT
} rw_shape_kind;

// Centred on its pose. Capsules and cylinders lie along their own Z.
typedef struct rw_shape {
    int32_t kind; // an rw_shape_kind
    // Half extents. A round shape has its radius in x and y; a capsule's z includes the cap.
    rw_vec3 half;
    rw_pose pose;
} rw_shape;

typedef struct rw_bounds {
    rw_vec3 low, high;
} rw_bounds;

static inline rw_bounds rw_bounds_around(rw_vec3 centre, rw_vec3 half) {
    rw_bounds bounds = {rw_sub(centre, half), rw_add(centre, half)};
    return bounds;
}

// Contains nothing, and leaves any box unchanged in a union.
static inline rw_bounds rw_bounds_empty(void) {
    rw_bounds bounds = {{1e30f, 1e30f, 1e30f}, {-1e30f, -1e30f, -1e30f}};
    return bounds;
}

static inline rw_bounds rw_bounds_union(rw_bounds a, rw_bounds b) {
    rw_bounds bounds = {rw_min_each(a.low, b.low), rw_max_each(a.high, b.high)};
    return bounds;
}

static inline rw_bounds rw_bounds_grow(rw_bounds bounds, float margin) {
    rw_vec3 all = rw_v3(margin, margin, margin);
    rw_bounds grown = {rw_sub(bounds.low, all), rw_add(bounds.high, all)};
    return grown;
}

// All that the box covers while it moves by `shift`.
static inline rw_bounds rw_bounds_sweep(rw_bounds bounds, rw_vec3 shift) {
    rw_bounds moved = {rw_add(bounds.low, shift), rw_add(bounds.high, shift)};
    return rw_bounds_union(bounds, moved);
}

static inline rw_vec3 rw_bounds_centre(rw_bounds bounds) {
    return rw_lerp(bounds.low, bounds.high, 0.5f);
}

static inline bool rw_bounds_overlap(const rw_bounds *a, const rw_bounds *b) {
    // Heights first: in a room, they part most pairs.
    return a->low.z <= b->high.z && b->low.z <= a->high.z && a->low.x <= b->high.x &&
           b->low.x <= a->high.x && a->low.y <= b->high.y && b->low.y <= a->high.y;
}

// The shape, given in the frame `parent`, in the frame that `parent` is given in.
static inline rw_shape rw_shape_placed(rw_pose parent, rw_shape shape) {
    shape.pose = rw_compose(parent, shape.pose);
    return shape;
}

static inline rw_vec3 rw_shape_half_extents(const rw_shape *shape) {
    rw_vec3 half = shape->half;
    rw_axes axes = rw_quat_axes(shape->pose.rotation);
    rw_vec3 along = rw_abs_each(axes.z);
    if (shape->kind == RW_SHAPE_BOX) {
        rw_vec3 extents = rw_add_scaled(rw_scale(along, half.z), rw_abs_each(axes.x), half.x);
        return rw_add_scaled(extents, rw_abs_each(axes.y), half.y);
    }
    if (shape->kind == RW_SHAPE_CYLINDER) {
        rw_vec3 disc = {sqrtf(axes.x.x * axes.x.x + axes.y.x * axes.y.x),
                        sqrtf(axes.x.y * axes.x.y + axes.y.y * axes.y.y),
                        sqrtf(axes.x.z * axes.x.z + axes.y.z * axes.y.z)};
        return rw_add_scaled(rw_scale(along, half.z), disc, half.x);
    }
    return rw_add_scaled(rw_v3(half.x, half.x, half.x), along, half.z - half.x);
}

// The tightest axis-aligned box.
static inline rw_bounds rw_shape_bounds(const rw_shape *shape) {
    return rw_bounds_around(shape->pose.position, rw_shape_half_extents(shape));
}

#ifdef __cplusplus
extern "C" {
#endif

rw_shape rw_box(rw_vec3 centre, rw_vec3 half);
rw_shape rw_sphere(rw_vec3 centre, float radius);

// `from` and `to` are the centres of a capsule's caps, and of a cylinder's faces.
rw_shape rw_capsule(rw_vec3 from, rw_vec3 to, float radius);
rw_shape rw_cylinder(rw_vec3 from, rw_vec3 to, float radius);

// A point of the shape that lies furthest along a unit vector.
rw_vec3 rw_shape_extreme(const rw_shape *shape, rw_vec3 direction);

float rw_shape_volume(const rw_shape *shape);

// Principal moments of inertia of one kilogram, about the shape's own centre and axes.
rw_vec3 rw_shape_inertia(const rw_shape *shape);

#ifdef __cplusplus
}
#endif

#endif
