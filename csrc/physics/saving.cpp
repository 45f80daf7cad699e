#include "physics/saving.h"

#include <cstring>
#include <new>

#include "physics/state.hpp"

static_assert(RW_MAX_CONTACT_POINTS == rw::Manifold::capacity);

namespace rw {
namespace {

uint64_t key_of(const rw_contact_state &state, int which) {
    return collider_key(state.ids[which], state.members[which]);
}

// Unlike ==, it tells 0 from -0.
bool is_identical(const rw_pose &a, const rw_pose &b) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
    return std::memcmp(&a, &b, sizeof a) == 0;
}

} // namespace
} // namespace rw

rw_collider_state rw_collider_save(const rw_collider *collider) {
    return {collider->pose,    collider->velocity,   collider->force,
            collider->torque,  collider->still_time, collider->thrown_time,
            collider->thrower, collider->awake,      collider->inert};
}

rw_rows_state rw_collider_save_rows(const rw_collider *collider) {
    rw_rows_state state{};
    if (collider->rows != nullptr) {
        state.count = collider->rows->count;
        std::copy_n(collider->rows->impulses.begin(), state.count, state.impulses);
    }
    return state;
}

void rw_physics_save_contacts(const rw_physics *physics, rw_contact_saver *save, void *context) {
    for (const rw::Contact &contact : physics->contacts) {
        if (contact.struck || rw::is_forgotten(*physics, contact)) {
            continue; // the next step takes nothing from it
        }
        const auto &[first, second, first_shape, second_shape] = contact.key;
        const size_t count = contact.manifold.count;
        rw_contact_state state{};
        state.ids[0] = static_cast<rw_id>(first >> 32U);
        state.ids[1] = static_cast<rw_id>(second >> 32U);
        state.members[0] = static_cast<int32_t>(first & UINT32_MAX);
        state.members[1] = static_cast<int32_t>(second & UINT32_MAX);
        state.shapes[0] = static_cast<int32_t>(first_shape);
        state.shapes[1] = static_cast<int32_t>(second_shape);
        state.count = static_cast<int32_t>(count);
        std::copy_n(contact.anchors.begin(), count, state.anchors);
        std::copy_n(contact.frictions.begin(), count, state.frictions);
        std::copy_n(contact.impulses.begin(), count, state.impulses);
        save(context, &state);
    }
}

bool rw_physics_load_contacts(rw_physics *physics, const rw_contact_state *contacts, size_t count,
                              rw_error *error) {
    try {
        physics->contacts.reserve(count);
    } catch (const std::bad_alloc &) {
        return rw_fail_memory(error);
    }
    physics->awake.clear();
    physics->contacts.clear();
    physics->forgotten.clear();
    for (size_t i = 0; i < count; i++) {
        const rw_contact_state &state = contacts[i];
        rw::Contact contact{};
        contact.key = {rw::key_of(state, 0), rw::key_of(state, 1), state.shapes[0],
                       state.shapes[1]};
        contact.manifold.count = static_cast<size_t>(state.count);
        std::copy_n(state.anchors, state.count, contact.anchors.begin());
        std::copy_n(state.frictions, state.count, contact.frictions.begin());
        std::copy_n(state.impulses, state.count, contact.impulses.begin());
        physics->contacts.push_back(contact);
    }
    return true;
}

void rw_collider_load(rw_collider *collider, const rw_collider_state *state, rw_id holder) {
    if (collider->owner != (holder != 0 ? holder : collider->id)) {
        rw::change_holder(*collider, holder);
    }
    // A step that failed half way may have left the box of an awake one grown.
    if (collider->awake || !rw::is_identical(collider->pose, state->pose)) {
        rw_collider_place(collider, state->pose);
    }
    collider->awake = collider->searched = false;
    collider->lookahead = 0;
    collider->foreseen = {};
    if (state->awake != 0) {
        rw::wake(*collider);
    }
    collider->velocity = state->velocity;
    collider->force = state->force;
    collider->torque = state->torque;
    collider->still_time = state->still_time;
    collider->thrown_time = state->thrown_time;
    collider->thrower = state->thrower;
    collider->inert = state->inert != 0;
}

void rw_collider_load_rows(rw_collider *collider, const rw_rows_state *state) {
    if (collider->rows != nullptr) {
        collider->rows->count = state->count;
        std::copy_n(state->impulses, RW_MAX_ROWS, collider->rows->impulses.begin());
    }
}

bool rw_physics_is_finite(const rw_physics *physics) {
    float sum = 0;
    for (const rw_collider *collider : physics->awake) {
        const rw_vec3 all = rw_add(collider->pose.position,
                                   rw_add(collider->velocity.linear, collider->velocity.angular));
        sum += all.x + all.y + all.z + collider->pose.rotation.w;
    }
    return std::isfinite(sum);
}
