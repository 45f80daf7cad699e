// The convex hull of some points.
#ifndef RW_BASE_HULL_H
#define RW_BASE_HULL_H

#include "base/pose.h"

enum {
    RW_MAX_HULL_VERTICES = 256,
    RW_MAX_FACE_CORNERS = 8
};

typedef struct rw_hull_face {
    rw_vec3 normal;
    float offset; // no vertex lies further along the normal
    int corner_count;
    // Anticlockwise from outside. A face that has more keeps those that span most of it.
    unsigned char corners[RW_MAX_FACE_CORNERS];
} rw_hull_face;

// Its origin is inside it.
typedef struct rw_hull {
    const rw_vec3 *vertices;
    const rw_hull_face *faces;
    int vertex_count, face_count;
    float volume;
    float thinness; // half its least width
    rw_vec3 centroid;
    rw_axes inertia; // the tensor of one kilogram, about the centroid
} rw_hull;

// The index of a point that lies furthest along a direction.
static inline int rw_furthest_point(const rw_vec3 *points, int count, rw_vec3 direction) {
    int best = 0;
    float furthest = -INFINITY;
    for (int i = 0; i < count; i++) {
        float along = rw_dot(points[i], direction);
        best = along > furthest ? i : best;
        furthest = rw_max(along, furthest);
    }
    return best;
}

static inline rw_vec3 rw_hull_extreme(const rw_hull *hull, rw_vec3 direction) {
    return hull->vertices[rw_furthest_point(hull->vertices, hull->vertex_count, direction)];
}

#endif
