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

// Bullet allocates the leaf and then its parent, and would lose the first if the second failed.
btDbvtNode *insert_leaf(btDbvt &tree, const btDbvtVolume &volume, void *data) {
    if (tree.m_free == nullptr) {
        tree.m_free = new (btAlignedAlloc(sizeof(btDbvtNode), 16)) btDbvtNode;
    }
    btDbvtNode *const spare = tree.m_free;
    try {
        return tree.insert(volume, data);
    } catch (const std::bad_alloc &) {
        tree.m_free = spare;
        throw;
    }
}

// Halves the leaves across their longest spread, again and again, under the next of the `forks`.
// NOLINTNEXTLINE(misc-no-recursion)
btDbvtNode *join(btDbvtNode **first, btDbvtNode **last, btDbvtNode **&forks) {
    if (last - first == 1) {
        return *first;
    }
    btVector3 low = (*first)->volume.Center(), high = low;
    std::for_each(first, last, [&](const btDbvtNode *leaf) {
        low.setMin(leaf->volume.Center());
        high.setMax(leaf->volume.Center());
    });
    const int axis = (high - low).maxAxis();
    btDbvtNode **middle = std::partition(first, last, [&](const btDbvtNode *leaf) {
        return 2 * leaf->volume.Center()[axis] < low[axis] + high[axis];
    });
    middle = middle == first || middle == last ? first + (last - first) / 2 : middle;
    btDbvtNode *const fork = *forks++;
    fork->childs[0] = join(first, middle, forks);
    fork->childs[1] = join(middle, last, forks);
    fork->childs[0]->parent = fork->childs[1]->parent = fork;
    Merge(fork->childs[0]->volume, fork->childs[1]->volume, fork->volume);
    return fork;
}

// Bullet's own rebuild frees the nodes and makes new ones, so a failure would wreck the tree. It
// also reads outside its list if a box is not finite.
void rebuild(btDbvt &tree) {
    std::vector<btDbvtNode *> forks{tree.m_root}, leaves;
    forks.reserve(static_cast<size_t>(tree.m_leaves));
    leaves.reserve(static_cast<size_t>(tree.m_leaves));
    for (size_t i = 0; i < forks.size(); i++) {
        for (btDbvtNode *child : {forks[i]->childs[0], forks[i]->childs[1]}) {
            (child->isleaf() ? leaves : forks).push_back(child);
        }
    }
    btDbvtNode **next = forks.data();
    join(leaves.data(), leaves.data() + leaves.size(), next); // the root stays the root
}

} // namespace

void Broadphase::reserve(size_t count, rw_layer newest) {
    if (queue.size() < 2 * count) {
        found.reserve(2 * count);
        queue.resize(4 * count);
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
    // Scenes are built in rows, which insertion alone turns into long chains.
    if (tree.nodes.m_leaves >= tree.rebuild_at) {
        rebuild(tree.nodes);
        tree.rebuild_at = tree.nodes.m_leaves + tree.nodes.m_leaves / 4;
    }
    collider.leaf_bounds = collider.bounds;
    collider.leaf = insert_leaf(tree.nodes, volume_of(collider.bounds), &collider);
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
