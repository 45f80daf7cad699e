// The points at which two shapes press on each other.
#ifndef RW_PHYSICS_MANIFOLD_HPP
#define RW_PHYSICS_MANIFOLD_HPP

#include <array>

#include "physics/geometry.h"

namespace rw {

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

} // namespace rw

#endif
