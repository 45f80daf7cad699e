// What the ways of finding a gap share.
#ifndef RW_PHYSICS_GAP_HPP
#define RW_PHYSICS_GAP_HPP

#include "physics/geometry.h"

namespace rw {

inline bool is_round(const rw_shape &shape) {
    return shape.kind == RW_SHAPE_SPHERE || shape.kind == RW_SHAPE_CAPSULE;
}

// An edge, or the line that a sphere or capsule is inflated from.
struct Segment {
    rw_vec3 start, along;

    Segment(rw_vec3 middle, rw_vec3 half) : start(rw_sub(middle, half)), along(rw_scale(half, 2)) {}

    explicit Segment(const rw_shape &shape)
        : start{},
          along(rw_rotate(shape.pose.rotation, {0, 0, 2 * (shape.half.z - shape.half.x)})) {
        start = rw_add_scaled(shape.pose.position, along, -0.5f);
    }

    [[nodiscard]] rw_vec3 at(float fraction) const {
        return rw_add_scaled(start, along, fraction);
    }

    [[nodiscard]] float nearest_fraction(rw_vec3 point) const {
        const float squared = rw_dot(along, along);
        return squared > 1e-12f ? rw_clamp(rw_dot(rw_sub(point, start), along) / squared, 0, 1) : 0;
    }

    [[nodiscard]] rw_vec3 nearest_to(const Segment &other) const {
        const rw_vec3 across = rw_cross(other.along, along);
        const float squared = rw_dot(across, across);
        float fraction = 0.5f;
        if (squared > 1e-14f) {
            const rw_vec3 offset = rw_sub(start, other.start);
            fraction = rw_clamp(rw_dot(rw_cross(offset, along), across) / squared, 0, 1);
        }
        return at(nearest_fraction(other.at(fraction)));
    }
};

inline rw_gap placed(const rw_pose &frame, rw_gap gap) {
    return {gap.distance, rw_rotate(frame.rotation, gap.normal), rw_transform(frame, gap.point)};
}

// How much GJK rounds corners. Bullet's default of 4 cm changes what touches what.
inline float rounding_of(rw_vec3 half) {
    return rw_min(0.001f, 0.25f * rw_min(half.x, rw_min(half.y, half.z)));
}

// By GJK and EPA, for any two convex shapes in one frame.
bool gap_by_search(const rw_shape &first, const rw_shape &second, rw_gap &gap);

} // namespace rw

#endif
