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

    Plane() = default;

    // What stands out of it by no more than simplifying and rounding can cause is still behind it.
    explicit Plane(const rw_gap &gap)
        : normal(to_quad(gap.normal)), level(rw_dot(gap.normal, gap.point) + 5e-5f) {}

    [[nodiscard]] bool hides(const rw_triangle &triangle) const {
        const auto height = [&](int corner) {
            return sum(normal * to_quad(triangle.corners[corner]));
        };
        return height(0) <= level && height(1) <= level && height(2) <= level;
    }
};

class MeshSearch {
public:
    static constexpr size_t most_planes = 16;

    // It looks within `margin` of the shape, at triangles that reach above `ground_height`.
    MeshSearch(const rw_shape &shape, const rw_shape &mesh, float margin,
               float ground_height = -INFINITY);

    // Among the triangles that are not behind a plane that has been passed.
    bool find_nearest(Nearest &nearest) const;

    void pass(const rw_gap &gap) {
        passed[passed_count++] = Plane(gap);
    }

    // Gives `use` each of those triangles that may be within the margin.
    template <typename Use> void visit(const Use &use) const {
        const float limit = margin;
        search(limit, nullptr, use);
    }

    // At the origin.
    rw_shape shape;

private:
    [[nodiscard]] bool is_wanted(const Bounds &node, float limit, const Plane *also) const;
    [[nodiscard]] bool bring(rw_triangle &triangle, float limit, const Plane *also) const;

    // `limit` and `*also`, a further plane, may change as it goes.
    template <typename Use>
    void search(const float &limit, const Plane *also, const Use &use) const {
        const auto in_region = [&](const Bounds &node) {
            return region.grown(rw_max(limit, 0)).overlaps(node) && is_wanted(node, limit, also);
        };
        walk(mesh, origin, in_region, [&](rw_triangle triangle) {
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
    std::array<Plane, most_planes> passed;
    size_t passed_count = 0;
};

// A quick test, for a box in the world.
bool may_meet_mesh(const Bounds &bounds, const rw_shape &mesh, float ground_height);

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
