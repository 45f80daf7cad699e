// The distance between two shapes. Body parts are capsules and homes are boxes, so those pairs
// have closed forms; the rest go to Bullet's GJK and EPA.
#include <BulletCollision/CollisionDispatch/btBoxBoxDetector.h>
#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btCylinderShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>
#include <BulletCollision/NarrowPhaseCollision/btVoronoiSimplexSolver.h>

#include "physics/convert.hpp"
#include "physics/geometry.h"

namespace rw {
namespace {

// GJK rounds corners by this much. Bullet's default of 4 cm changes what touches what.
constexpr float corner_radius = 0.001f;

bool is_round(const rw_shape &shape) {
    return shape.kind == RW_SHAPE_SPHERE || shape.kind == RW_SHAPE_CAPSULE;
}

// The line that a sphere or capsule is inflated from.
struct Segment {
    rw_vec3 start, along;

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
};

rw_gap round_to_round(const rw_shape &first, const rw_shape &second) {
    const Segment a(first), b(second);
    const rw_vec3 across = rw_cross(a.along, b.along);
    const float squared = rw_dot(across, across);
    float fraction = 0.5f;
    if (squared > 1e-14f) {
        const rw_vec3 offset = rw_sub(b.start, a.start);
        fraction = rw_clamp(rw_dot(rw_cross(offset, b.along), across) / squared, 0, 1);
    }
    const rw_vec3 on_second = b.at(b.nearest_fraction(a.at(fraction)));
    const rw_vec3 between = rw_sub(a.at(a.nearest_fraction(on_second)), on_second);
    const rw_vec3 sideways = rw_quat_axes(second.pose.rotation).x;
    const rw_vec3 normal = rw_length(between) > 1e-6f ? rw_normalize_or(between, sideways)
                                                      : rw_normalize_or(across, sideways);
    return {rw_length(between) - first.half.x - second.half.x, normal,
            rw_add_scaled(on_second, normal, second.half.x)};
}

rw_vec3 outside_box(rw_vec3 point, rw_vec3 half) {
    return rw_sub(point, rw_min_each(rw_max_each(point, rw_negate(half)), half));
}

// The slope of the squared distance along the segment rises piecewise linearly, bending only where
// the segment crosses the plane of a face. Bracket its zero between bends, then interpolate.
float nearest_fraction_to_box(const Segment &segment, rw_vec3 half) {
    const auto slope = [&](float fraction) {
        return rw_dot(outside_box(segment.at(fraction), half), segment.along);
    };
    float low = 0, high = 1, low_slope = slope(0), high_slope = slope(1);
    if (low_slope >= 0 || high_slope <= 0) {
        return low_slope >= 0 ? 0.0f : 1.0f;
    }
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2;
        const float plane = rw_component(half, axis) * (face % 2 == 0 ? 1.0f : -1.0f);
        const float rate = rw_component(segment.along, axis);
        const float bend = rate != 0 ? (plane - rw_component(segment.start, axis)) / rate : -1;
        if (bend > low && bend < high) {
            const float value = slope(bend);
            (value < 0 ? low : high) = bend;
            (value < 0 ? low_slope : high_slope) = value;
        }
    }
    return low + (high - low) * low_slope / (low_slope - high_slope);
}

// For a segment that enters the box: the shortest way out is across a face or past an edge.
rw_gap segment_inside_box(const Segment &segment, rw_vec3 half, rw_vec3 inside) {
    rw_gap best{-INFINITY, {}, {}};
    for (int candidate = 0; candidate < 6; candidate++) {
        const rw_vec3 face = rw_unit_axis(candidate % 3);
        const rw_vec3 axis =
            candidate < 3 ? face : rw_normalize_or(rw_cross(face, segment.along), face);
        const float middle = rw_dot(segment.at(0.5f), axis);
        const float extent = rw_dot(half, rw_abs_each(axis));
        const float distance = fabsf(middle) - 0.5f * fabsf(rw_dot(segment.along, axis)) - extent;
        if (distance > best.distance) {
            const rw_vec3 normal = rw_scale(axis, copysignf(1, middle));
            const rw_vec3 surface = rw_add_scaled(inside, normal, extent - rw_dot(inside, normal));
            best = {distance, normal, rw_sub(surface, outside_box(surface, half))};
        }
    }
    return best;
}

// `round` is given in the box's frame.
rw_gap round_to_box(const rw_shape &round, rw_vec3 half) {
    const Segment segment(round);
    const rw_vec3 nearest = segment.at(nearest_fraction_to_box(segment, half));
    const rw_vec3 outside = outside_box(nearest, half);
    const float distance = rw_length(outside);
    rw_gap gap = distance > 1e-5f
                     ? rw_gap{distance, rw_scale(outside, 1 / distance), rw_sub(nearest, outside)}
                     : segment_inside_box(segment, half, nearest);
    gap.distance -= round.half.x;
    return gap;
}

// GJK in single precision is as coarse as its largest shape, so only the part of a floor or wall
// around the other shape is kept. `other` is given in the box's frame.
rw_shape box_near(rw_vec3 half, const rw_shape &other, float limit) {
    const rw_bounds around = rw_bounds_grow(rw_shape_bounds(&other), limit + 0.5f);
    const rw_vec3 low = rw_max_each(around.low, rw_negate(half));
    const rw_vec3 high = rw_min_each(around.high, half);
    const rw_vec3 size = rw_sub(high, low);
    if (rw_min(size.x, rw_min(size.y, size.z)) <= 0) {
        return rw_box({}, half);
    }
    return rw_box(rw_lerp(low, high, 0.5f), rw_scale(size, 0.5f));
}

template <typename Use> void with_bullet_shape(const rw_shape &shape, const Use &use) {
    const rw_vec3 half = shape.half;
    const float margin = rw_min(corner_radius, 0.25f * rw_min(half.x, rw_min(half.y, half.z)));
    if (is_round(shape)) {
        use(btCapsuleShapeZ(half.x, 2 * (half.z - half.x)));
    } else if (shape.kind == RW_SHAPE_BOX) {
        btBoxShape box(to_bullet(half));
        box.setMargin(margin);
        use(box);
    } else {
        btCylinderShapeZ cylinder(to_bullet(half));
        cylinder.setMargin(margin);
        use(cylinder);
    }
}

bool convex_to_convex(const rw_shape &first, const rw_shape &second, rw_gap &gap) {
    btDiscreteCollisionDetectorInterface::ClosestPointInput input;
    input.m_transformA = to_bullet(first.pose);
    input.m_transformB = to_bullet(second.pose);
    btPointCollector result;
    if (first.kind == RW_SHAPE_BOX && second.kind == RW_SHAPE_BOX) {
        // Exact, and much quicker than EPA, but it only answers for boxes that overlap.
        const btBoxShape a(to_bullet(first.half)), b(to_bullet(second.half));
        btBoxBoxDetector(&a, &b).getClosestPoints(input, result, nullptr);
    }
    if (!result.m_hasResult) {
        with_bullet_shape(first, [&](const btConvexShape &a) {
            with_bullet_shape(second, [&](const btConvexShape &b) {
                btVoronoiSimplexSolver simplex;
                simplex.setEqualVertexThreshold(1e-10f); // the default merges points 1 cm apart
                btGjkEpaPenetrationDepthSolver depth;
                btGjkPairDetector(&a, &b, &simplex, &depth)
                    .getClosestPoints(input, result, nullptr);
            });
        });
    }
    if (result.m_hasResult) {
        gap = {result.m_distance, from_bullet(result.m_normalOnBInWorld),
               from_bullet(result.m_pointInWorld)};
    }
    return result.m_hasResult;
}

// A lower bound on the distance to a box: the widest gap across any of its faces.
float gap_across_faces(const rw_shape &other, rw_vec3 half) {
    const rw_bounds bounds = rw_shape_bounds(&other);
    const rw_vec3 gaps = rw_sub(rw_max_each(bounds.low, rw_negate(bounds.high)), half);
    return rw_max(gaps.x, rw_max(gaps.y, gaps.z));
}

// Works in the second shape's frame, so that accuracy does not fall far from the origin.
bool gap_in_second_frame(rw_shape first, rw_shape second, float limit, rw_gap &gap) {
    first.pose = rw_relative(second.pose, first.pose);
    second.pose = rw_pose_at({});
    if (is_round(second)) {
        gap = round_to_round(first, second);
        return true;
    }
    if (gap_across_faces(first, second.half) > limit) {
        return false;
    }
    if (second.kind != RW_SHAPE_BOX) {
        return convex_to_convex(first, second, gap);
    }
    if (is_round(first)) {
        gap = round_to_box(first, second.half);
        return true;
    }
    return convex_to_convex(first, box_near(second.half, first, limit), gap);
}

// The shape that ranks higher goes second: a box before a cylinder, and the larger of two boxes.
float rank(const rw_shape &shape) {
    if (shape.kind == RW_SHAPE_BOX) {
        return 2 + rw_dot(shape.half, shape.half);
    }
    return is_round(shape) ? 0.0f : 1.0f;
}

} // namespace
} // namespace rw

bool rw_shape_gap(const rw_shape *first, const rw_shape *second, float limit, rw_gap *gap) {
    const bool swapped = rw::rank(*first) > rw::rank(*second);
    const rw_shape &a = swapped ? *second : *first;
    const rw_shape &b = swapped ? *first : *second;
    rw_gap local{};
    if (!rw::gap_in_second_frame(a, b, limit, local) || local.distance > limit) {
        return false;
    }
    *gap = {local.distance, rw_rotate(b.pose.rotation, local.normal),
            rw_transform(b.pose, local.point)};
    if (swapped) {
        gap->point = rw_add_scaled(gap->point, gap->normal, gap->distance);
        gap->normal = rw_negate(gap->normal);
    }
    return true;
}
