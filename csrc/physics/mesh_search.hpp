// Finds the few planes by which a mesh faces a convex shape.
//
// The nearest triangle gives a plane that parts it from the shape. Whatever lies behind that plane
// is no nearer, and cannot be reached without crossing it, so it is passed over; and the search
// goes on among the rest. A flat floor is then one contact however it is cut up, and its seams do
// not exist. Everything here is in the shape's own frame, where numbers are small.
#ifndef RW_PHYSICS_MESH_SEARCH_HPP
#define RW_PHYSICS_MESH_SEARCH_HPP

#include "physics/gap.hpp"
#include "physics/manifold.hpp"
#include "physics/mesh_walk.hpp"

namespace rw {

struct Nearest {
    rw_gap gap;
    rw_triangle triangle;
};

// The plane through a gap's point, across its normal.
struct Plane {
    Quad normal;
    float level;

    Quad mesh_normal; // the same in the mesh's axes; only a search sets it

    Plane() = default;

    // What stands out of it by no more than simplifying and rounding can cause is still behind it.
    explicit Plane(const rw_gap &gap)
        : normal(to_quad(gap.normal)), level(rw_dot(gap.normal, gap.point) + 5e-5f), mesh_normal{} {
    }

    [[nodiscard]] bool hides(const rw_triangle &triangle) const {
        const auto height = [&](int corner) {
            return sum(normal * to_quad(triangle.corners[corner]));
        };
        return height(0) <= level && height(1) <= level && height(2) <= level;
    }
};

// How far a box reaches along a direction.
inline float top_of(const Bounds &bounds, Quad direction) {
    return sum(max_each(bounds.low * direction, bounds.high * direction));
}

class MeshSearch {
public:
    static constexpr size_t most_planes = 16;

    // It looks `within` this far of the shape, at triangles that reach above `ground_height`.
    MeshSearch(const rw_shape &placed_shape, const rw_shape &placed_mesh, float within,
               float ground_height = -INFINITY);

    // Among the triangles that are not behind a plane that has been passed.
    bool find_nearest(Nearest &nearest) const;

    void pass(const rw_gap &gap) {
        passed[passed_count++] = plane_of(gap);
    }

    // Gives `use` each of those triangles that may be within the margin.
    template <typename Use> void visit(const Use &use) const {
        const float limit = margin;
        search(limit, nullptr, use);
    }

    // At the origin.
    rw_shape shape;
    // The node under which it looks.
    int branch = 0;

private:
    [[nodiscard]] Plane plane_of(const rw_gap &gap) const;
    [[nodiscard]] bool is_within(const Bounds &bounds, float limit) const;
    [[nodiscard]] bool is_wanted(const Bounds &node, float limit, const Plane *also) const;
    [[nodiscard]] bool bring(rw_triangle &triangle, float limit, const Plane *also) const;

    // `limit` and `*also`, a further plane, may change as it goes.
    template <typename Use>
    void search(const float &limit, const Plane *also, const Use &use) const {
        const auto is_near = [&](const Bounds &node) {
            return region.grown(rw_max(limit, 0)).overlaps(node);
        };
        const auto is_open = [&](const Bounds &node) {
            // The finer tests seldom rule out a box that is much larger than the shape.
            const bool has_planes = passed_count > 0 || limit < margin;
            return (ground == -INFINITY || top_of(node, up) > ground) &&
                   ((!has_planes && !all_hold(node.high - node.low < large)) ||
                    is_wanted(node, limit, also));
        };
        walk(mesh, branch, origin, is_near, is_open, [&](rw_triangle triangle) {
            if (bring(triangle, limit, also)) {
                use(triangle);
            }
            return true;
        });
    }

    const rw_mesh &mesh;
    float margin, ground;
    Quad origin, up; // the shape's, and the world's, in the mesh's frame
    Bounds region;   // about the shape, likewise
    Matrix turn;     // from the mesh's axes to the shape's
    Quad core;       // the shape is no further than `girth` from a box of these half extents
    float girth = 0;
    Quad large;
    std::array<Plane, most_planes> passed;
    size_t passed_count = 0;
};

// The lowest node of the tree that has all the triangles that may meet a box in the world.
constexpr int no_branch = -1;
int find_branch(const Bounds &bounds, const rw_shape &mesh, float ground_height);

// The gap is in the shape's frame.
bool gap_to_mesh(const rw_shape &shape, const rw_shape &mesh, float limit, rw_gap &gap);

// These take a shape at the origin. The first is the gap to the triangle's whole plane.
rw_gap gap_to_plane(const rw_shape &shape, const rw_triangle &triangle);
bool gap_to_triangle(const rw_shape &shape, const rw_triangle &triangle, float limit, rw_gap &gap);

// Gives a manifold for each plane, as find_manifold does for a convex pair. Returns their number.
size_t find_mesh_manifolds(const rw_shape &shape, const rw_shape &mesh, rw_vec3 shift, float margin,
                           std::array<Manifold, MeshSearch::most_planes> &manifolds);

} // namespace rw

#endif
