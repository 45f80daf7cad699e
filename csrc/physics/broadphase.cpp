#include "physics/broadphase.hpp"

namespace rw {
namespace {

// Leaves of moving colliders are this much too large, so that most steps leave the tree alone.
constexpr float slack = 0.08f;

btDbvtVolume volume_of(rw_bounds bounds) {
    return btDbvtVolume::FromMM(to_bullet(bounds.low), to_bullet(bounds.high));
}

} // namespace

void Broadphase::reserve(size_t count) {
    if (stack.size() <= count) {
        found.reserve(2 * count);
        stack.resize(2 * count);
    }
}

void Broadphase::insert(rw_collider &collider) {
    collider.tree = (collider.layer & unsigned{RW_LAYERS_FIXED}) != 0 ? 0
                    : collider.layer == RW_LAYER_DYNAMIC              ? 1
                                                                      : 2;
    Tree &tree = trees[collider.tree];
    collider.leaf = tree.nodes.insert(volume_of(collider.bounds), &collider);
    // Scenes are built in rows, which insertion alone turns into long chains.
    if (tree.nodes.m_leaves >= tree.rebuild_at) {
        tree.nodes.optimizeTopDown(4);
        tree.rebuild_at = tree.nodes.m_leaves + tree.nodes.m_leaves / 4;
    }
}

void Broadphase::remove(rw_collider &collider) {
    trees[collider.tree].nodes.remove(collider.leaf);
}

void Broadphase::set_bounds(rw_collider &collider, rw_bounds bounds) {
    collider.bounds = bounds;
    if (!collider.leaf->volume.Contain(volume_of(bounds))) {
        btDbvtVolume roomy = volume_of(rw_bounds_grow(bounds, slack));
        trees[collider.tree].nodes.update(collider.leaf, roomy);
    }
}

} // namespace rw
