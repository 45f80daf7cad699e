// A physics world, and the stages of its step.
#ifndef RW_PHYSICS_STATE_HPP
#define RW_PHYSICS_STATE_HPP

#include "physics/broadphase.hpp"
#include "physics/solver.hpp"

namespace rw {

// Shapes this close are touching.
constexpr float touch_distance = 0.004f;

// Memory that the step reuses. None of it carries from one step to the next.
struct Scratch {
    std::vector<size_t> parents;
    std::vector<rw_collider *> members, fast;
    std::vector<Contact *> ordered;
    std::vector<btCollisionObject *> bodies;
    std::vector<btTypedConstraint *> constraints;
    std::vector<float> fractions, island_still_time;
};

} // namespace rw

struct rw_physics {
    float dt = 0;
    size_t collider_count = 0;
    rw::Broadphase broadphase;
    std::vector<rw_collider *> awake;
    // In key order. Last step's impulses, which start the solver, are the only contact history.
    std::vector<rw::Contact> contacts, previous_contacts;
    // The sorted keys of colliders whose contacts no longer count. They are dropped together, or
    // moving or removing each of many bodies would go through all the contacts each time.
    std::vector<uint64_t> forgotten;
    std::unique_ptr<btRigidBody> ground = rw::make_rigid_body();
    rw::Solver solver;
    rw::Scratch scratch;
};

namespace rw {

// Whatever reads the last step's contacts uses one of these. Several threads may copy one world at
// once, so that must use the first.
bool is_forgotten(const rw_physics &physics, const Contact &contact);
void drop_forgotten_contacts(rw_physics &physics);

// Wakes whatever an awake collider touches, and leaves `awake` and `contacts` in key order.
void find_contacts(rw_physics &physics);

// Sets each awake dynamic collider's island, velocity and destination.
void solve(rw_physics &physics);

// Shortens any move that would pass through something.
void stop_tunnelling(rw_physics &physics);

// Gives bodies that bounce their velocity for the next step; destinations stay as they are.
void rebound(rw_physics &physics);

} // namespace rw

#endif
