// A walk through a mesh's tree.
#ifndef RW_PHYSICS_MESH_WALK_HPP
#define RW_PHYSICS_MESH_WALK_HPP

#include <array>

#include "physics/bounds.hpp"

namespace rw {

inline Bounds bounds_of(const rw_mesh_node &node) {
    // The fourth lane of `high` is an integer, which as a float would be denormal and slow.
    return {load_quad(&node.bounds.low), pick<1, 2, 3, 3>(load_quad(&node.bounds.low.z))};
}

// A box that is given in the world, in a mesh's frame.
inline Bounds bounds_in(const rw_shape &mesh, const Bounds &bounds) {
    const Frame frame =
        Frame(mesh.pose).relative({(bounds.low + bounds.high) * 0.5f, Quad{0, 0, 0, 1}});
    const Quad half = axes_of(frame.rotation).magnitudes() * ((bounds.high - bounds.low) * 0.5f);
    return {frame.position - half, frame.position + half};
}

// The square of a point's distance from a box.
inline float remoteness(const Bounds &bounds, Quad point) {
    const Quad gaps = max_each(max_each(bounds.low - point, point - bounds.high), Quad{});
    return sum(gaps * gaps);
}

// Gives `use` the triangles of each leaf that two tests of boxes let it reach, of which the first
// is the quicker. It takes boxes nearer to a point first, and stops when `use` returns false.
template <typename Near, typename Wanted, typename Use>
void walk(const rw_mesh &mesh, int branch, Quad point, const Near &is_near, const Wanted &is_wanted,
          const Use &use) {
    std::array<int32_t, RW_MAX_TREE_DEPTH + 1> stack;
    stack[0] = branch;
    for (size_t waiting = 1; waiting > 0;) {
        const rw_mesh_node *node = &mesh.nodes[stack[--waiting]];
        bool is_open = is_near(bounds_of(*node)) && is_wanted(bounds_of(*node));
        while (is_open && node->count == 0) {
            const rw_mesh_node *const children = mesh.nodes + node->first;
            const Bounds first = bounds_of(children[0]), second = bounds_of(children[1]);
            const bool has_first = is_near(first), has_second = is_near(second);
            int next = has_first ? 0 : 1;
            if (has_first && has_second) {
                next = int{remoteness(second, point) < remoteness(first, point)};
                stack[waiting++] = node->first + 1 - next;
            }
            node = children + next;
            is_open = (has_first || has_second) && is_wanted(next == 0 ? first : second);
        }
        for (int i = 0; is_open && i < node->count; i++) {
            if (!use(rw_mesh_triangle(&mesh, node->first + i))) {
                return;
            }
        }
    }
}

} // namespace rw

#endif
