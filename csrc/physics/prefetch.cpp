// What a step will read, asked for all at once.
#include "base/prefetch.h"

#include "physics/state.hpp"

namespace rw {
namespace {

template <typename Item> void prefetch(const std::vector<Item> &items) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers
    rw_prefetch(items.data(), items.size() * sizeof(Item));
}

template <typename Item> void prefetch(const std::unique_ptr<Item> &item) {
    rw_prefetch(item.get(), item != nullptr ? sizeof(Item) : 0);
}

void prefetch_scratch(const Scratch &scratch) {
    prefetch(scratch.parents);
    prefetch(scratch.members);
    prefetch(scratch.ordered);
    prefetch(scratch.bodies);
    prefetch(scratch.constraints);
    prefetch(scratch.island_still_time);
}

void prefetch_parts(const rw_collider &collider) {
    prefetch(collider.local_shapes);
    prefetch(collider.shapes);
    prefetch(collider.shape_bounds);
    if (collider.is_dynamic()) {
        prefetch(collider.body);
        prefetch(collider.rows);
    }
}

} // namespace

void Broadphase::prefetch() const {
    rw_prefetch(found.data(), RW_CACHE_LINE);
    for (const Vicinity &vicinity : vicinities) {
        const size_t count = vicinity.state == Vicinity::State::listed ? vicinity.starts.back() : 0;
        for (size_t i = 0; i < count; i++) {
            rw_prefetch(vicinity.colliders[i], RW_CACHE_LINE);
        }
    }
}

void Solver::prefetch() const {
    rw::prefetch(meetings);
    for (const Used &pool : used) {
        rw_prefetch(pool.start, pool.size);
    }
}

} // namespace rw

// Each pass follows the pointers that the one before has fetched.
void rw_physics_prefetch(const rw_physics *physics) {
    rw_prefetch(physics, sizeof *physics);
    rw::prefetch(physics->awake);
    rw::prefetch(physics->contacts);
    rw::prefetch(physics->previous_contacts);
    rw::prefetch_scratch(physics->scratch);
    rw::prefetch(physics->ground);
    physics->solver.prefetch();
    for (const rw_collider *collider : physics->awake) {
        rw_prefetch(collider, sizeof *collider);
    }
    physics->broadphase.prefetch();
    for (const rw_collider *collider : physics->awake) {
        rw::prefetch_parts(*collider);
    }
}
