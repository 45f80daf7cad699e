// Placing shapes, and distances and rays between those in one frame. None of it needs a world.
#ifndef RW_PHYSICS_GEOMETRY_H
#define RW_PHYSICS_GEOMETRY_H

#include "base/shape.h"

#ifdef __cplusplus
extern "C" {
#endif

// How two shapes lie to each other.
typedef struct rw_gap {
    float distance; // negative where they overlap
    rw_vec3 normal; // the way to move the first shape clear of the second
    rw_vec3 point;  // on the second shape
} rw_gap;

typedef struct rw_ray {
    rw_vec3 origin;
    rw_vec3 direction; // of unit length
    float length;
} rw_ray;

// As rw_compose and rw_shape_placed on each, to the bit, in less than half the time.
void rw_place_poses(const rw_pose *frame, const rw_pose *poses, int count, rw_pose *placed);
void rw_place_shapes(const rw_pose *frame, const rw_shape *shapes, int count, rw_shape *placed);

// False if the shapes are more than `limit` apart. Of two meshes, the first counts as its box.
bool rw_shape_gap(const rw_shape *first, const rw_shape *second, float limit, rw_gap *gap);

// Where the ray enters the shape. A ray that starts inside it does not hit it.
bool rw_shape_raycast(const rw_shape *shape, rw_ray ray, float *distance, rw_vec3 *normal);

// The same for a mesh, which is hit from either side. The normal faces the ray.
bool rw_mesh_raycast(const rw_shape *mesh, rw_ray ray, float *distance, rw_vec3 *normal);

#ifdef __cplusplus
}
#endif

#endif
