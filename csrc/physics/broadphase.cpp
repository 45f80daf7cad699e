#include "physics/broadphase.hpp"

namespace rw {
namespace {

// Leaves of moving colliders are this much too large, so that most steps leave the tree alone.
// Replicants are few and always on the move, so theirs are larger still.
constexpr float body_slack = 0.08f, replicant_slack = 0.25f;

// A vicinity reaches this far beyond its base's leaf: at least for an arm, and then for some steps.
constexpr float least_reach = 0.45f, most_reach = 0.75f;

btDbvtVolume volume_of(const Bounds &bounds) {
    return btDbvtVolume::FromMM(to_bullet(to_vec3(bounds.low)), to_bullet(to_vec3(bounds.high)));
}

} // namespace

void Broadphase::reserve(size_t count, rw_layer newest) {
    if (stack.size() <= count) {
        found.reserve(2 * count);
        stack.resize(2 * count);
    }
    if (newest == RW_LAYER_BASE && vicinities.size() == vicinities.capacity()) {
        vicinities.reserve(2 * vicinities.size() + 1);
    }
}

void Broadphase::insert(rw_collider &collider) {
    collider.tree = (collider.layer & unsigned{RW_LAYERS_FIXED}) != 0 ? 0
                    : collider.layer == RW_LAYER_DYNAMIC              ? 1
                                                                      : 2;
    Tree &tree = trees[collider.tree];
    collider.leaf_bounds = collider.bounds;
    collider.leaf = tree.nodes.insert(volume_of(collider.bounds), &collider);
    // Scenes are built in rows, which insertion alone turns into long chains.
    if (tree.nodes.m_leaves >= tree.rebuild_at) {
        tree.nodes.optimizeTopDown(4);
        tree.rebuild_at = tree.nodes.m_leaves + tree.nodes.m_leaves / 4;
    }
    if (collider.layer == RW_LAYER_BASE) {
        vicinities.push_back({Bounds::empty(), &collider, Vicinity::State::stale, {}, {}});
    }
    update_vicinities(collider, Bounds::empty());
}

void Broadphase::remove(rw_collider &collider) {
    trees[collider.tree].nodes.remove(collider.leaf);
    const auto is_its = [&](const Vicinity &vicinity) { return vicinity.base == &collider; };
    vicinities.erase(std::remove_if(vicinities.begin(), vicinities.end(), is_its),
                     vicinities.end());
    latest = 0;
    for (Vicinity &vicinity : vicinities) {
        vicinity.state = Vicinity::State::stale;
    }
}

void Broadphase::move_leaf(rw_collider &collider) {
    const Bounds old_leaf = collider.leaf_bounds;
    collider.leaf_bounds = collider.bounds.grown(collider.tree == 2 ? replicant_slack : body_slack);
    btDbvtVolume volume = volume_of(collider.leaf_bounds);
    trees[collider.tree].nodes.update(collider.leaf, volume);
    update_vicinities(collider, old_leaf);
}

// What has left a vicinity may stay on its list, but what enters must be added.
void Broadphase::update_vicinities(const rw_collider &collider, const Bounds &old_leaf) {
    const Bounds &leaf = collider.leaf_bounds;
    for (Vicinity &vicinity : vicinities) {
        if (vicinity.base == &collider && !vicinity.region.holds(leaf.grown(least_reach))) {
            vicinity.region = leaf.grown(most_reach);
            vicinity.state = Vicinity::State::stale;
        } else if (vicinity.region.overlaps(leaf) && !vicinity.region.overlaps(old_leaf)) {
            vicinity.state = Vicinity::State::stale;
        }
    }
}

void Broadphase::list(Vicinity &vicinity) {
    const auto overlaps = [&](const Bounds &bounds) { return vicinity.region.overlaps(bounds); };
    size_t count = 0;
    for (size_t tree = 0; tree < trees.size(); tree++) {
        descend(trees[tree], overlaps, [&](rw_collider *collider) {
            vicinity.colliders[count++ % Vicinity::capacity] = collider;
        });
        vicinity.starts[tree + 1] = static_cast<uint8_t>(count);
    }
    vicinity.state =
        count <= Vicinity::capacity ? Vicinity::State::listed : Vicinity::State::crowded;
}

} // namespace rw
