// Finds colliders by their bounding boxes, with no history.
//
// The shape of Bullet's tree depends on all that ever moved in it, and so do the pairs that its
// own broadphase reports. Here the tree only narrows the search: an answer is decided by the
// present boxes and comes in key order.
#ifndef RW_PHYSICS_BROADPHASE_HPP
#define RW_PHYSICS_BROADPHASE_HPP

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

#include <algorithm>
#include <array>

#include "physics/collider.hpp"

namespace rw {

class Broadphase {
public:
    // Makes room for this many colliders, so that nothing else here allocates.
    void reserve(size_t count);
    void insert(rw_collider &collider);
    void remove(rw_collider &collider);
    void set_bounds(rw_collider &collider, rw_bounds bounds);

    // The colliders on `layers` whose boxes pass `test`, which must also pass any box that holds
    // such a box. The answer lasts until the next search.
    template <typename Test>
    const std::vector<rw_collider *> &search(unsigned layers, const Test &test) {
        found.clear();
        size_t depth = 0;
        for (const Tree &tree : trees) {
            if ((tree.layers & layers) != 0 && tree.nodes.m_root != nullptr) {
                stack[depth++] = tree.nodes.m_root;
            }
        }
        while (depth > 0) {
            const btDbvtNode *node = stack[--depth];
            if (!test({from_bullet(node->volume.Mins()), from_bullet(node->volume.Maxs())})) {
                continue;
            }
            if (node->isinternal()) {
                stack[depth++] = node->childs[0];
                stack[depth++] = node->childs[1];
                continue;
            }
            auto *collider = static_cast<rw_collider *>(node->data);
            if ((collider->layer & layers) != 0 && test(collider->bounds)) {
                found.push_back(collider);
            }
        }
        std::sort(found.begin(), found.end(), in_key_order);
        return found;
    }

    const std::vector<rw_collider *> &within(unsigned layers, rw_bounds region) {
        return search(layers,
                      [&](const rw_bounds &bounds) { return rw_bounds_overlap(&bounds, &region); });
    }

private:
    // Most searches are for one kind of collider. A body stays in its tree while it is held.
    struct Tree {
        unsigned layers;
        btDbvt nodes;
        int rebuild_at = 16;
    };

    std::array<Tree, 3> trees{{{RW_LAYERS_FIXED, {}},
                               {RW_LAYER_DYNAMIC | RW_LAYER_LIMB, {}},
                               {RW_LAYER_BASE | RW_LAYER_LIMB, {}}}};
    std::vector<const btDbvtNode *> stack;
    std::vector<rw_collider *> found;
};

} // namespace rw

#endif
