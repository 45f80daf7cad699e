#include "physics/mesh_search.hpp"

#include <algorithm>

namespace rw {
namespace {

// The world's up, in a mesh's frame.
Quad up_in(const rw_shape &mesh) {
    return to_quad(rw_unrotate(mesh.pose.rotation, rw_unit_axis(2)));
}

float top_of(const Bounds &bounds, Quad up) {
    return sum(max_each(bounds.low * up, bounds.high * up));
}

// No point of a box lies nearer to the shape than this, if both are in the shape's frame.
bool is_within(const Bounds &bounds, const rw_shape &shape, float limit) {
    const Quad gaps = max_each(max_each(bounds.low, -bounds.high) - to_quad(shape.half), Quad{});
    const float most = rw_max(limit, 0);
    return sum(gaps * gaps) <= most * most;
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
}

bool MeshSearch::is_wanted(const Bounds &node, float limit, const Plane *also) const {
    if (top_of(node, up) <= ground) {
        return false;
    }
    const Quad centre = turn * ((node.low + node.high) * 0.5f - origin);
    const Quad half = (node.high - node.low) * 0.5f, extents = turn.magnitudes() * half;
    const auto hides = [&](const Plane &plane) {
        const Quad along = {sum(plane.normal * turn.x), sum(plane.normal * turn.y),
                            sum(plane.normal * turn.z), 0};
        return sum(plane.normal * centre) + sum(abs_each(along) * half) <= plane.level;
    };
    return is_within({centre - extents, centre + extents}, shape, limit) &&
           (also == nullptr || !hides(*also)) &&
           std::none_of(passed.begin(), passed.begin() + passed_count, hides);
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
    return top > ground && is_within(bounds, shape, limit) && (also == nullptr || !hides(*also)) &&
           std::none_of(passed.begin(), passed.begin() + passed_count, hides);
}

bool MeshSearch::find_nearest(Nearest &nearest) const {
    if (passed_count == most_planes) {
        return false;
    }
    float limit = margin;
    bool found = false;
    Plane best;
    best.normal = Quad{};
    best.level = -1; // so it hides nothing
    search(limit, &best, [&](const rw_triangle &triangle) {
        rw_gap gap{};
        if (gap_to_triangle(shape, triangle, limit, gap) && (!found || gap.distance < limit)) {
            nearest = {gap, triangle};
            limit = gap.distance;
            best = Plane(gap);
            found = true;
        }
    });
    return found;
}

bool may_meet_mesh(const Bounds &bounds, const rw_shape &mesh, float ground_height) {
    const Bounds region = bounds_in(mesh, bounds);
    const Quad up = up_in(mesh);
    const float ground = ground_height - mesh.pose.position.z;
    const auto is_wanted = [&](const Bounds &box) {
        return region.overlaps(box) && top_of(box, up) > ground;
    };
    bool found = false;
    walk(*mesh.mesh->solid, region.high, is_wanted, [&](const rw_triangle &triangle) {
        const rw_bounds box = rw_triangle_bounds(&triangle);
        found = is_wanted({to_quad(box.low), to_quad(box.high)});
        return !found;
    });
    return found;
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
        search.visit([&](const rw_triangle &triangle) {
            if (plane.hides(triangle)) {
                add_triangle_patch(search.shape, triangle, margin, manifold);
            }
        });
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
