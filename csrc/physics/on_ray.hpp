// The test of a ray against boxes.
#ifndef RW_PHYSICS_ON_RAY_HPP
#define RW_PHYSICS_ON_RAY_HPP

#include "physics/bounds.hpp"
#include "physics/geometry.h"

namespace rw {

// Boxes are grown by this, so that rounding cannot lose a ray that runs along a face.
constexpr float ray_slack = 1e-3f;

struct OnRay {
    Quad origin, inverse;
    Bounds region;
    float length;

    explicit OnRay(const rw_ray &ray) : origin(to_quad(ray.origin)), length(ray.length) {
        const Quad direction = to_quad(ray.direction);
        inverse = 1 / (abs_each(direction) > 1e-20f ? direction : Quad{} + 1e-20f);
        // An endless ray would make its region's other sides not numbers.
        const rw_vec3 along = rw_scale(ray.direction, rw_min(length, 1e30f));
        region = Bounds{origin, origin}.swept(along).grown(ray_slack);
    }

    bool operator()(const Bounds &bounds) const {
        if (!region.overlaps(bounds)) {
            return false;
        }
        const Bounds grown = bounds.grown(ray_slack);
        const Quad a = (grown.low - origin) * inverse, b = (grown.high - origin) * inverse;
        const Quad enter = min_each(a, b), leave = max_each(a, b);
        return rw_max(rw_max(enter[0], enter[1]), rw_max(enter[2], 0)) <=
               rw_min(rw_min(leave[0], leave[1]), rw_min(leave[2], length));
    }
};

} // namespace rw

#endif
