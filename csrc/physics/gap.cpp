// The distance between two shapes. Body parts are capsules and homes are boxes, so those pairs
// have closed forms, as does an edge beside a box; the rest go to gap_search.cpp.
#include <initializer_list>
#include <utility>

#include "physics/bounds.hpp"
#include "physics/mesh_search.hpp"

namespace rw {
namespace {

rw_gap round_to_round(const rw_shape &first, const rw_shape &second) {
    const Segment a(first), b(second);
    const rw_vec3 across = rw_cross(a.along, b.along), on_second = b.nearest_to(a);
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

// The straight edge of a box or cylinder that leads the way along a direction.
Segment leading_edge(const rw_shape &shape, const rw_axes &axes, rw_vec3 way) {
    const rw_vec3 half = shape.half;
    rw_vec3 along = rw_scale(axes.z, half.z);
    if (shape.kind == RW_SHAPE_CYLINDER) {
        const rw_vec3 radial =
            rw_add_scaled(rw_scale(axes.x, rw_dot(way, axes.x)), axes.y, rw_dot(way, axes.y));
        return {rw_add_scaled(shape.pose.position, rw_normalize_or(radial, axes.x), half.x), along};
    }
    // Of the three that meet at the leading corner, it is the one that falls behind least.
    rw_vec3 middle = shape.pose.position;
    for (rw_vec3 side : {rw_scale(axes.x, half.x), rw_scale(axes.y, half.y)}) {
        if (fabsf(rw_dot(side, way)) * rw_dot(along, along) <
            fabsf(rw_dot(along, way)) * rw_dot(side, side)) {
            std::swap(side, along);
        }
        middle = rw_add_scaled(middle, side, copysignf(1, rw_dot(side, way)));
    }
    return {middle, along};
}

// How far a box or cylinder extends from its middle along a unit vector.
float extent_along(const rw_shape &shape, const rw_axes &axes, rw_vec3 way) {
    const rw_vec3 local =
        rw_abs_each({rw_dot(way, axes.x), rw_dot(way, axes.y), rw_dot(way, axes.z)});
    return shape.kind == RW_SHAPE_BOX
               ? rw_dot(shape.half, local)
               : shape.half.x * rw_length(rw_horizontal(local)) + shape.half.z * local.z;
}

// A box or cylinder beside a box nearly always has a straight edge nearest. The gap from an edge is
// the shape's own if no other part of it comes nearer along that gap's normal. Returns false if
// no edge settles it, or else sets the gap, which need only be a bound if it is beyond `limit`.
bool edge_to_box(const rw_shape &shape, rw_vec3 half, float limit, rw_gap &gap) {
    // A wheel rests a little inside a wall. Rounding the box, as GJK does, keeps its edge outside.
    const float rounding = shape.kind == RW_SHAPE_BOX ? 0 : rounding_of(half);
    half = rw_sub(half, {rounding, rounding, rounding});
    const rw_axes axes = rw_quat_axes(shape.pose.rotation);
    rw_vec3 normal = outside_box(shape.pose.position, half);
    for (int attempt = 0; attempt < 3; attempt++) {
        const Segment edge = leading_edge(shape, axes, rw_negate(normal));
        const rw_vec3 nearest = edge.at(nearest_fraction_to_box(edge, half));
        const rw_vec3 outside = outside_box(nearest, half), point = rw_sub(nearest, outside);
        const float distance = rw_length(outside);
        if (distance < 1e-5f) {
            return false;
        }
        normal = rw_scale(outside, 1 / distance);
        const float least =
            rw_dot(rw_sub(shape.pose.position, point), normal) - extent_along(shape, axes, normal);
        if (least - rounding > limit || least > distance - 2e-5f) {
            gap = {distance - rounding, normal, rw_add_scaled(point, normal, rounding)};
            return true;
        }
    }
    return false;
}

// The same gap as the other shape has it.
rw_gap reversed(rw_gap gap) {
    return {gap.distance, rw_negate(gap.normal),
            rw_add_scaled(gap.point, gap.normal, gap.distance)};
}

// Of two boxes, either may have the edge.
bool edge_between(const rw_shape &shape, const rw_shape &box, float limit, rw_gap &gap) {
    if (edge_to_box(shape, box.half, limit, gap)) {
        return true;
    }
    if (shape.kind != RW_SHAPE_BOX ||
        !edge_to_box(rw_primitive(box.kind, box.half, rw_relative(shape.pose, box.pose)),
                     shape.half, limit, gap)) {
        return false;
    }
    gap = reversed(placed(shape.pose, gap));
    return true;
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

// A lower bound on the distance to a box: the widest gap across any of its faces.
float gap_across_faces(const rw_shape &other, const Frame &frame, rw_vec3 half) {
    const Bounds bounds = bounds_of(other, frame);
    const Quad gaps = max_each(bounds.low, -bounds.high) - to_quad(half);
    return rw_max(gaps[0], rw_max(gaps[1], gaps[2]));
}

// Works in the second shape's frame, so that accuracy does not fall far from the origin.
bool gap_in_second_frame(const rw_shape &a, const rw_shape &b, float limit, rw_gap &gap) {
    const Frame relative = Frame(b.pose).relative(Frame(a.pose));
    if (gap_across_faces(a, relative, b.half) > limit) {
        return false;
    }
    rw_shape first = a, second = b;
    relative.store(first.pose);
    second.pose = rw_pose_at({});
    if (is_round(second)) {
        gap = round_to_round(first, second);
        return true;
    }
    if (second.kind != RW_SHAPE_BOX) {
        return gap_by_search(first, second, gap);
    }
    if (is_round(first)) {
        gap = round_to_box(first, second.half);
        return true;
    }
    return (first.kind != RW_SHAPE_HULL && edge_between(first, second, limit, gap)) ||
           gap_by_search(first, box_near(second.half, first, limit), gap);
}

// The shape that ranks higher goes second: a box before a cylinder, and the larger of two boxes.
float rank(const rw_shape &shape) {
    if (shape.kind == RW_SHAPE_BOX) {
        return 2 + rw_dot(shape.half, shape.half);
    }
    return is_round(shape) ? 0.0f : shape.kind == RW_SHAPE_MESH ? INFINITY : 1.0f;
}

} // namespace

} // namespace rw

bool rw_shape_gap(const rw_shape *first, const rw_shape *second, float limit, rw_gap *gap) {
    const bool swapped = rw::rank(*first) > rw::rank(*second);
    const rw_shape &a = swapped ? *second : *first;
    const rw_shape &b = swapped ? *first : *second;
    const bool is_mesh = b.kind == RW_SHAPE_MESH;
    rw_gap local{};
    if (!(is_mesh ? rw::gap_to_mesh(a, b, limit, local)
                  : rw::gap_in_second_frame(a, b, limit, local)) ||
        local.distance > limit) {
        return false;
    }
    const rw_gap found = rw::placed(is_mesh ? a.pose : b.pose, local);
    *gap = swapped ? rw::reversed(found) : found;
    return true;
}
