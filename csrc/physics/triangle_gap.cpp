// The gap between a triangle and a convex shape at the origin.
#include <algorithm>

#include "physics/mesh_search.hpp"

namespace rw {
namespace {

// How far the triangle and the shape are apart along a direction. The plane touches the triangle.
rw_gap gap_along(const rw_shape &shape, const rw_triangle &triangle, rw_vec3 normal) {
    const rw_vec3 foremost = triangle.corners[rw_furthest_point(triangle.corners, 3, normal)];
    const rw_vec3 lowest = rw_shape_extreme(&shape, rw_negate(normal));
    const float distance = rw_dot(rw_sub(lowest, foremost), normal);
    return {distance, normal, rw_add_scaled(lowest, normal, -distance)};
}

// For a line that does not pass through the triangle, and is not nearest to its inside.
bool round_to_edges(const rw_shape &shape, const rw_triangle &triangle, rw_gap &gap) {
    const Segment line(shape);
    float least = INFINITY;
    rw_vec3 apart{};
    const auto consider = [&](rw_vec3 point) {
        const rw_vec3 between = rw_sub(line.at(line.nearest_fraction(point)), point);
        if (rw_dot(between, between) < least) {
            least = rw_dot(between, between);
            apart = between;
            gap.point = point;
        }
    };
    consider(rw_triangle_nearest(&triangle, line.start));
    if (shape.kind == RW_SHAPE_CAPSULE) {
        consider(rw_triangle_nearest(&triangle, line.at(1)));
        for (int i = 0; i < 3; i++) {
            const rw_vec3 from = triangle.corners[i], to = triangle.corners[(i + 1) % 3];
            consider(Segment(rw_lerp(from, to, 0.5f), rw_scale(rw_sub(to, from), 0.5f))
                         .nearest_to(line));
        }
    }
    const float distance = sqrtf(least);
    gap.distance = distance - shape.half.x;
    gap.normal = rw_scale(apart, 1 / rw_max(distance, 1e-9f));
    // If the line does pass through, this normal does not part them by that distance.
    return distance > 1e-5f &&
           gap_along(shape, triangle, gap.normal).distance > gap.distance - 1e-3f;
}

// GJK in single precision is as coarse as its largest shape, so only the part of a triangle that
// is round the shape is kept. Each of six cuts adds at most one corner.
struct Cutting {
    std::array<rw_vec3, 9> corners;
    size_t count = 3;

    Cutting(const rw_triangle &triangle, rw_vec3 half)
        : corners{triangle.corners[0], triangle.corners[1], triangle.corners[2]} {
        for (int side = 0; side < 6; side++) {
            cut(rw_scale(rw_unit_axis(side / 2), side % 2 == 0 ? 1.0f : -1.0f),
                rw_component(half, side / 2));
        }
    }

    void cut(rw_vec3 outward, float level) {
        rw_vec3 kept[2 * std::tuple_size_v<decltype(corners)>];
        const int left =
            rw_cut_polygon(corners.data(), static_cast<int>(count), outward, level, kept);
        count = std::min(static_cast<size_t>(left), corners.size());
        std::copy_n(std::begin(kept), count, corners.begin());
    }
};

bool solid_to_edges(const rw_shape &shape, const rw_triangle &triangle, float limit, rw_gap &gap) {
    const float around = rw_max(limit, 0) + rw_length(shape.half);
    const Cutting near(triangle, rw_add(shape.half, {around, around, around}));
    rw_hull flat{};
    flat.vertices = near.corners.data();
    flat.vertex_count = static_cast<int>(near.count);
    rw_shape other = rw_primitive(RW_SHAPE_HULL, {}, rw_pose_at({}));
    other.hull = &flat;
    return near.count > 0 && gap_by_search(shape, other, gap);
}

} // namespace

rw_gap gap_to_plane(const rw_shape &shape, const rw_triangle &triangle) {
    const rw_vec3 cross = rw_triangle_cross(&triangle);
    const float length = rw_length(cross);
    const rw_vec3 normal = length > 1e-15f ? rw_scale(cross, 1 / length) : rw_unit_axis(2);
    return gap_along(shape, triangle,
                     rw_dot(normal, triangle.corners[0]) > 0 ? rw_negate(normal) : normal);
}

bool gap_to_triangle(const rw_shape &shape, const rw_triangle &triangle, float limit, rw_gap &gap) {
    const rw_gap plane = gap_to_plane(shape, triangle);
    if (plane.distance > limit) {
        return false;
    }
    if (rw_distance(rw_triangle_nearest(&triangle, plane.point), plane.point) < 1e-5f) {
        gap = plane;
        return true;
    }
    if (!(is_round(shape) && round_to_edges(shape, triangle, gap)) &&
        !solid_to_edges(shape, triangle, limit, gap)) {
        return false;
    }
    // The plane's normal is exact, and so hides all of a flat floor. The search's is not.
    if (plane.distance > gap.distance - 1e-4f) {
        // A ball that is held up anywhere but under its middle is driven down by its own spin.
        gap = {plane.distance, plane.normal,
               shape.kind == RW_SHAPE_SPHERE ? plane.point
                                             : rw_triangle_nearest(&triangle, gap.point)};
    }
    // The plane must hide this triangle, or the next search would find it again.
    const rw_vec3 foremost = triangle.corners[rw_furthest_point(triangle.corners, 3, gap.normal)];
    gap.point =
        rw_add_scaled(gap.point, gap.normal, rw_dot(rw_sub(foremost, gap.point), gap.normal));
    return gap.distance <= limit;
}

} // namespace rw
