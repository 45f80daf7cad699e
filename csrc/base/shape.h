// The shapes that bodies are made of, and their bounding boxes. All but a mesh are convex.
#ifndef RW_BASE_SHAPE_H
#define RW_BASE_SHAPE_H

#include <stddef.h>
#include <stdint.h>

#include "base/hull.h"
#include "base/mesh.h"

// Bodies and replicants share one space of ids, from 1. Zero is nothing.
typedef int32_t rw_id;

typedef enum rw_shape_kind {
    RW_SHAPE_BOX,
    RW_SHAPE_SPHERE,
    RW_SHAPE_CAPSULE,
    RW_SHAPE_CYLINDER,
    // These have an asset. A mesh is a surface with no inside, which only fixed bodies have.
    RW_SHAPE_HULL,
    RW_SHAPE_MESH,
    RW_SHAPE_KIND_COUNT
} rw_shape_kind;

#define RW_PRIMITIVE_COUNT RW_SHAPE_HULL

// Centred on its pose. Capsules and cylinders lie along their own Z.
typedef struct rw_shape {
    int32_t kind; // an rw_shape_kind
    // Half extents. A round shape has its radius in x and y; a capsule's z includes the cap. A
    // hull or a mesh lies within them.
    rw_vec3 half;
    rw_pose pose;
    union {
        const rw_hull *hull;
        const rw_mesh *mesh;
    };
} rw_shape;

// A shape without its pointer, so that it can be stored.
typedef struct rw_plain_shape {
    int32_t kind;
    rw_vec3 half;
    rw_pose pose;
} rw_plain_shape;

static inline rw_plain_shape rw_shape_plain(rw_shape shape) {
    rw_plain_shape plain = {shape.kind, shape.half, shape.pose};
    return plain;
}

static inline rw_shape rw_primitive(int32_t kind, rw_vec3 half, rw_pose pose) {
    rw_shape shape = {kind, half, pose, {0}};
    return shape;
}

static inline bool rw_is_primitive(int32_t kind) {
    return kind < RW_PRIMITIVE_COUNT;
}

// Half its least width.
static inline float rw_shape_thinness(const rw_shape *shape) {
    return shape->kind == RW_SHAPE_HULL
               ? shape->hull->thinness
               : rw_min(shape->half.x, rw_min(shape->half.y, shape->half.z));
}

// The shape, given in the frame `parent`, in the frame that `parent` is given in.
static inline rw_shape rw_shape_placed(rw_pose parent, rw_shape shape) {
    shape.pose = rw_compose(parent, shape.pose);
    return shape;
}

// Of a primitive.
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

#ifdef __cplusplus
extern "C" {
#endif

rw_shape rw_box(rw_vec3 centre, rw_vec3 half);
rw_shape rw_box_filling(rw_bounds bounds);
rw_shape rw_sphere(rw_vec3 centre, float radius);

// `from` and `to` are the centres of a capsule's caps, and of a cylinder's faces.
rw_shape rw_capsule(rw_vec3 from, rw_vec3 to, float radius);
rw_shape rw_cylinder(rw_vec3 from, rw_vec3 to, float radius);

// A point of the shape that lies furthest along a unit vector.
rw_vec3 rw_shape_extreme(const rw_shape *shape, rw_vec3 direction);

// The tightest axis-aligned box.
rw_bounds rw_shape_bounds(const rw_shape *shape);

// Of any but a mesh.
float rw_shape_volume(const rw_shape *shape);

// Principal moments of inertia of one kilogram, about a primitive's own centre and axes.
rw_vec3 rw_shape_inertia(const rw_shape *shape);

#ifdef __cplusplus
}
#endif

#endif
