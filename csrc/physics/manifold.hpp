// The points at which two shapes press on each other.
#ifndef RW_PHYSICS_MANIFOLD_HPP
#define RW_PHYSICS_MANIFOLD_HPP

#include <array>

#include "physics/geometry.h"

namespace rw {

// A shape that sinks no deeper than this into the plane of a face is sliding on that plane.
constexpr float graze_depth = 0.002f;

// How clear of a face's plane a shape will be, if it moves away from it by `parting`. A face that
// is being approached loses a near tie.
inline float later_gap(float gap, float parting) {
    return gap + parting + rw_clamp(parting, -graze_depth, 0);
}

struct ManifoldPoint {
    rw_vec3 position; // on the second shape
    float distance;
};

struct Manifold {
    static constexpr size_t capacity = 4;
    rw_vec3 normal; // from the second shape to the first
    size_t count;
    std::array<ManifoldPoint, capacity> points;
};

// Every point within `margin`, found afresh from the two poses, so that it has no history.
// `shift` is how far the first shape is about to move relative to the second. A box should be
// second, and of two boxes the one that is fixed or larger.
bool find_manifold(const rw_shape &first, const rw_shape &second, rw_vec3 shift, float margin,
                   Manifold &manifold);

// Adds to a manifold, whose normal is set, the points at which a shape presses on a triangle.
void add_triangle_patch(const rw_shape &shape, const rw_triangle &triangle, float margin,
                        Manifold &manifold);

struct Corners {
    static constexpr size_t capacity = 8;
    std::array<rw_vec3, capacity> points;
    size_t count;
};

// Of the face, edge or point of a shape that lies furthest along a direction.
Corners corners_towards(const rw_shape &shape, rw_vec3 direction);

// Keeps the widest of up to Corners::capacity.
void set_points(const ManifoldPoint *points, size_t count, Manifold &manifold);

// Adds the nearest point, unless the manifold has one that is about as deep.
void add_nearest_point(const rw_gap &gap, Manifold &manifold);

} // namespace rw

#endif
