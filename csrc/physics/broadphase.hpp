// Finds colliders by their bounding boxes, with no history.
//
// The shape of Bullet's tree depends on all that ever moved in it, and so do the pairs that its
// own broadphase reports. Here the tree only narrows the search: an answer is decided by the
// present boxes and comes in key order.
#ifndef RW_PHYSICS_BROADPHASE_HPP
#define RW_PHYSICS_BROADPHASE_HPP

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

#include <array>

#include "base/prefetch.h"
#include "physics/collider.hpp"

namespace rw {

class Broadphase {
public:
    // Makes room for this many colliders, the last to come on `newest`, so that only inserting
    // allocates. If that throws, nothing has been inserted.
    void reserve(size_t count, rw_layer newest);
    void insert(rw_collider &collider);
    void remove(rw_collider &collider);
    void prefetch() const;

    void set_bounds(rw_collider &collider, const Bounds &bounds) {
        collider.bounds = bounds;
        if (!collider.leaf_bounds.holds(bounds)) {
            move_leaf(collider);
        }
    }

    // The colliders on `layers`, other than `owner`'s, whose boxes pass `test`. That must also pass
    // any box that holds such a box. The answer lasts until the next search.
    template <typename Test>
    const std::vector<rw_collider *> &search(const Test &test, unsigned layers, rw_id owner = 0) {
        found.clear();
        for (const Tree &tree : trees) {
            if ((tree.layers & layers) != 0) {
                descend(tree, test,
                        [&](rw_collider *each) { consider(each, test, layers, owner); });
            }
        }
        sort_by_key(found);
        return found;
    }

    // The same, for a test that passes nothing outside `region`.
    template <typename Test>
    const std::vector<rw_collider *> &search(const Bounds &region, const Test &test,
                                             unsigned layers, rw_id owner) {
        const Vicinity *vicinity = vicinity_of(region);
        if (vicinity == nullptr) {
            return search(test, layers, owner);
        }
        found.clear();
        for (size_t tree = 0; tree < trees.size(); tree++) {
            if ((trees[tree].layers & layers) != 0) {
                for (size_t i = vicinity->starts[tree]; i < vicinity->starts[tree + 1]; i++) {
                    consider(vicinity->colliders[i], test, layers, owner);
                }
            }
        }
        sort_by_key(found);
        return found;
    }

    const std::vector<rw_collider *> &within(Bounds region, unsigned layers, rw_id owner = 0) {
        const auto overlaps = [region](const Bounds &bounds) { return region.overlaps(bounds); };
        return search(region, overlaps, layers, owner);
    }

private:
    // Most searches are for one kind of collider. A body stays in its tree while it is held.
    struct Tree {
        unsigned layers;
        btDbvt nodes;
        int rebuild_at = 16;
    };

    // A replicant searches the same few cubic metres twenty times a step, so what the trees have
    // there is kept as a list. Like them, it only narrows a search.
    struct Vicinity {
        static constexpr size_t capacity = 96;
        Bounds region;
        const rw_collider *base;
        enum class State {
            stale,
            listed,
            crowded
        } state;
        std::array<uint8_t, 4> starts;                 // of each tree's colliders, then the end
        std::array<rw_collider *, capacity> colliders; // all whose leaves overlap the region
    };

    // Level by level, so that many nodes and colliders can be on their way from memory at once.
    template <typename Test, typename Visit>
    void descend(const Tree &tree, const Test &test, const Visit &visit) {
        const btDbvtNode **const first = queue.data(), **end = first, **leaves_end = first;
        if (tree.nodes.m_root != nullptr) {
            *end++ = tree.nodes.m_root;
        }
        for (const btDbvtNode **next = first; next != end; next++) {
            const btDbvtNode *node = *next;
            if (!test({to_quad(node->volume.Mins()), to_quad(node->volume.Maxs())})) {
                continue;
            }
            if (node->isinternal()) {
                for (const btDbvtNode *child : node->childs) {
                    rw_prefetch(child, sizeof *child);
                    *end++ = child;
                }
            } else {
                rw_prefetch(node->data, RW_CACHE_LINE);
                *leaves_end++ = node;
            }
        }
        std::for_each(first, leaves_end, [&](const btDbvtNode *leaf) {
            visit(static_cast<rw_collider *>(leaf->data));
        });
    }

    template <typename Test>
    void consider(rw_collider *collider, const Test &test, unsigned layers, rw_id owner) {
        if (collider->owner != owner && (collider->layer & layers) != 0 && test(collider->bounds)) {
            found.push_back(collider);
        }
    }

    // One that lists all that is in the region, or null.
    const Vicinity *vicinity_of(const Bounds &region) {
        for (size_t tried = 0; tried < vicinities.size(); tried++) {
            Vicinity &vicinity = vicinities[latest];
            if (vicinity.region.holds(region)) {
                if (vicinity.state == Vicinity::State::stale) {
                    list(vicinity);
                }
                return vicinity.state == Vicinity::State::listed ? &vicinity : nullptr;
            }
            latest = latest + 1 < vicinities.size() ? latest + 1 : 0;
        }
        return nullptr;
    }

    void list(Vicinity &vicinity);
    void move_leaf(rw_collider &collider);
    void update_vicinities(const rw_collider &collider, const Bounds &old_leaf);

    std::vector<Vicinity> vicinities;
    size_t latest = 0; // the vicinity to try first, as replicants take their turns in order
    std::vector<rw_collider *> found;
    std::vector<const btDbvtNode *> queue; // with room for every node of a tree
    std::array<Tree, 3> trees{{{RW_LAYERS_FIXED, {}},
                               {RW_LAYER_DYNAMIC | RW_LAYER_LIMB, {}},
                               {RW_LAYER_BASE | RW_LAYER_LIMB, {}}}};
};

} // namespace rw

#endif
