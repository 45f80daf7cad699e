#include "physics/mesh_search.hpp"

#include <algorithm>

namespace rw {
namespace {

// The world's up, in a mesh's frame.
Quad up_in(const rw_shape &mesh) {
    return to_quad(rw_unrotate(mesh.pose.rotation, rw_unit_axis(2)));
}

} // namespace

MeshSearch::MeshSearch(const rw_shape &placed_shape, const rw_shape &placed_mesh, float within,
                       float ground_height)
    : shape(placed_shape), mesh(*placed_mesh.mesh->solid), margin(within),
      ground(ground_height - placed_mesh.pose.position.z), up(up_in(placed_mesh)) {
    if (shape.kind == RW_SHAPE_MESH) {
        shape.kind = RW_SHAPE_BOX;
        shape.half = rw_max_each(shape.half, {1e-4f, 1e-4f, 1e-4f});
    }
    const Frame frame = Frame(placed_mesh.pose).relative(Frame(shape.pose));
    origin = frame.position;
    region = bounds_of(shape, frame);
    turn = axes_of(frame.rotation * Quad{-1, -1, -1, 1});
    shape.pose = rw_pose_at({});
    large = Quad{} + 4 * rw_shape_thinness(&shape);
    core = to_quad(shape.half);
    if (shape.kind != RW_SHAPE_BOX && shape.kind != RW_SHAPE_HULL) {
        girth = shape.half.x;
        core = Quad{0, 0, shape.half.z - (is_round(shape) ? girth : 0), 0};
    }
}

Plane MeshSearch::plane_of(const rw_gap &gap) const {
    Plane plane(gap);
    plane.mesh_normal =
        Quad{sum(plane.normal * turn.x), sum(plane.normal * turn.y), sum(plane.normal * turn.z), 0};
    return plane;
}

// False if no point of a box, which is in the shape's frame, can be that near to the shape.
bool MeshSearch::is_within(const Bounds &bounds, float limit) const {
    const Quad gaps = max_each(max_each(bounds.low, -bounds.high) - core, Quad{});
    const float most = rw_max(limit, 0);
    return sum(gaps * gaps) <= (most + girth) * (most + girth) &&
           rw_max(bounds.low[2], -bounds.high[2]) <= shape.half.z + most;
}

bool MeshSearch::is_wanted(const Bounds &node, float limit, const Plane *also) const {
    const Bounds about = {node.low - origin, node.high - origin};
    const auto hides = [&](const Plane &plane) {
        return top_of(about, plane.mesh_normal) <= plane.level;
    };
    if ((also != nullptr && hides(*also)) ||
        std::any_of(passed.begin(), passed.begin() + passed_count, hides)) {
        return false;
    }
    const Quad centre = turn * ((about.low + about.high) * 0.5f);
    const Quad extents = turn.magnitudes() * ((about.high - about.low) * 0.5f);
    return is_within({centre - extents, centre + extents}, limit);
}

// Takes a triangle to the shape's frame, and returns whether it is wanted.
bool MeshSearch::bring(rw_triangle &triangle, float limit, const Plane *also) const {
    Bounds bounds = Bounds::empty();
    float top = -INFINITY;
    for (rw_vec3 &corner : triangle.corners) {
        const Quad moved = turn * (to_quad(corner) - origin);
        top = rw_max(top, sum(to_quad(corner) * up));
        bounds = bounds.with({moved, moved});
        corner = to_vec3(moved);
    }
    const auto hides = [&](const Plane &plane) { return plane.hides(triangle); };
    return top > ground && is_within(bounds, limit) && (also == nullptr || !hides(*also)) &&
           std::none_of(passed.begin(), passed.begin() + passed_count, hides);
}

bool MeshSearch::find_nearest(Nearest &nearest) const {
    if (passed_count == most_planes) {
        return false;
    }
    float limit = margin;
    bool found = false;
    Plane best;
    best.normal = best.mesh_normal = Quad{};
    best.level = -1; // so it hides nothing
    search(limit, &best, [&](const rw_triangle &triangle) {
        rw_gap gap{};
        if (gap_to_triangle(shape, triangle, limit, gap) && (!found || gap.distance < limit)) {
            nearest = {gap, triangle};
            limit = gap.distance;
            best = plane_of(gap);
            found = true;
        }
    });
    return found;
}

int find_branch(const Bounds &bounds, const rw_shape &mesh, float ground_height) {
    const rw_mesh_node *const nodes = mesh.mesh->solid->nodes;
    const Bounds region = bounds_in(mesh, bounds);
    const Quad up = up_in(mesh);
    const float ground = ground_height - mesh.pose.position.z;
    const auto is_near = [&](const Bounds &box) { return region.overlaps(box); };
    const auto is_high = [&](const Bounds &box) { return top_of(box, up) > ground; };
    const auto has_any = [&](int branch) {
        bool found = false;
        walk(*mesh.mesh->solid, branch, region.high, is_near, is_high,
             [&](const rw_triangle &triangle) {
                 const rw_bounds corners = rw_triangle_bounds(&triangle);
                 const Bounds box = {to_quad(corners.low), to_quad(corners.high)};
                 found = is_near(box) && is_high(box);
                 return !found;
             });
        return found;
    };
    if (!has_any(0)) {
        return no_branch;
    }
    int branch = 0;
    while (nodes[branch].count == 0) {
        const int first = nodes[branch].first;
        const bool in_first = has_any(first);
        if (in_first && has_any(first + 1)) {
            break;
        }
        branch = in_first ? first : first + 1;
    }
    return branch;
}

bool gap_to_mesh(const rw_shape &shape, const rw_shape &mesh, float limit, rw_gap &gap) {
    Nearest nearest{};
    const bool found = MeshSearch(shape, mesh, rw_min(limit, 1e9f)).find_nearest(nearest);
    gap = nearest.gap;
    return found;
}

namespace {

// A shape that is about to meet an edge may be clear of a face that has that edge behind it, and
// then slides on that face's plane instead. So it crosses on to a ramp, or from another body's
// floor, as it does among boxes. Returns false if the nearest triangle's own plane is best.
bool find_clear_plane(const MeshSearch &search, const Nearest &nearest, rw_vec3 shift,
                      rw_gap &plane) {
    const float parting = rw_dot(shift, nearest.gap.normal);
    float clearest = later_gap(nearest.gap.distance, parting) + 1e-5f;
    bool found = false;
    if (parting < 0 && clearest < 0) {
        search.visit([&](const rw_triangle &triangle) {
            const rw_gap gap = gap_to_plane(search.shape, triangle);
            const float later = later_gap(gap.distance, rw_dot(shift, gap.normal));
            if (gap.distance > -graze_depth && later > clearest &&
                rw_dot(gap.normal, nearest.gap.normal) < 0.9999f &&
                Plane(gap).hides(nearest.triangle)) {
                clearest = later;
                plane = gap;
                found = true;
            }
        });
    }
    return found;
}

// Where the mesh lies close behind the plane under every corner of the shape, those corners are
// the patch, and the many triangles between them need not be looked at. Returns false otherwise.
bool stand_on_corners(const rw_shape &shape, const rw_shape &mesh, const rw_gap &gap, float margin,
                      Manifold &manifold) {
    constexpr float lift = 0.001f, deepest = 0.004f;
    const rw_vec3 down = rw_negate(rw_rotate(shape.pose.rotation, gap.normal));
    Corners corners = corners_towards(shape, down);
    std::array<ManifoldPoint, Corners::capacity> points;
    size_t count = 0;
    for (size_t i = 0; i < corners.count; i++) {
        const rw_vec3 corner = rw_untransform(shape.pose, corners.points[i]);
        const float height = rw_dot(rw_sub(corner, gap.point), gap.normal);
        const rw_ray ray = {rw_add_scaled(corners.points[i], down, height - lift), down,
                            lift + deepest};
        float distance = 0;
        rw_vec3 normal{};
        if (!rw_mesh_raycast(&mesh, ray, &distance, &normal) || distance < 0.9f * lift) {
            return false;
        }
        const float clear = height + distance - lift;
        points[count] = {rw_add_scaled(corner, gap.normal, -clear), clear};
        count += clear <= margin ? 1 : 0;
    }
    set_points(points.data(), count, manifold);
    return true;
}

} // namespace

size_t find_mesh_manifolds(const rw_shape &shape, const rw_shape &mesh, rw_vec3 shift, float margin,
                           std::array<Manifold, MeshSearch::most_planes> &manifolds) {
    MeshSearch search(shape, mesh, margin);
    size_t count = 0;
    for (Nearest nearest{}; search.find_nearest(nearest);) {
        rw_gap gap = nearest.gap;
        const bool slides =
            find_clear_plane(search, nearest, rw_unrotate(shape.pose.rotation, shift), gap);
        const Plane plane(gap);
        Manifold &manifold = manifolds[count];
        manifold = {gap.normal, 0, {}};
        const bool is_one_point = shape.kind == RW_SHAPE_SPHERE && !slides;
        if (!is_one_point && !stand_on_corners(shape, mesh, gap, margin, manifold)) {
            search.visit([&](const rw_triangle &triangle) {
                if (plane.hides(triangle)) {
                    add_triangle_patch(search.shape, triangle, margin, manifold);
                }
            });
        }
        if (!slides) {
            add_nearest_point(gap, manifold);
        }
        search.pass(gap);
        manifold.normal = rw_rotate(shape.pose.rotation, manifold.normal);
        for (size_t i = 0; i < manifold.count; i++) {
            manifold.points[i].position = rw_transform(shape.pose, manifold.points[i].position);
        }
        count += manifold.count > 0 ? 1 : 0;
    }
    return count;
}

} // namespace rw
