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

// Gives `use` the triangles of each leaf that `is_wanted` lets it reach, taking boxes nearer to a
// point first. It stops when `use` returns false.
template <typename Test, typename Use>
void walk(const rw_mesh &mesh, Quad point, const Test &is_wanted, const Use &use) {
    const auto remoteness = [&](const Bounds &bounds) {
        const Quad gaps = max_each(max_each(bounds.low - point, point - bounds.high), Quad{});
        return sum(gaps * gaps);
    };
    std::array<int32_t, RW_MAX_TREE_DEPTH + 1> stack;
    stack[0] = 0;
    for (size_t waiting = 1; waiting > 0;) {
        const rw_mesh_node &node = mesh.nodes[stack[--waiting]];
        if (!is_wanted(bounds_of(node))) {
            continue;
        }
        if (node.count == 0) {
            const rw_mesh_node *const children = mesh.nodes + node.first;
            const int nearer =
                remoteness(bounds_of(children[1])) < remoteness(bounds_of(children[0]));
            stack[waiting++] = node.first + 1 - nearer;
            stack[waiting++] = node.first + nearer;
        }
        for (int i = 0; i < node.count; i++) {
            if (!use(rw_mesh_triangle(&mesh, node.first + i))) {
                return;
            }
        }
    }
}

} // namespace rw

#endif
