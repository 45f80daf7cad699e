// Distances and rays between shapes that need no world. All are given in one frame.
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

// False if the shapes are more than `limit` apart.
bool rw_shape_gap(const rw_shape *first, const rw_shape *second, float limit, rw_gap *gap);

// Where the ray enters the shape. A ray that starts inside it does not hit it.
bool rw_shape_raycast(const rw_shape *shape, rw_ray ray, float *distance, rw_vec3 *normal);

#ifdef __cplusplus
}
#endif

#endif
