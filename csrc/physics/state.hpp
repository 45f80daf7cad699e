// A physics world, and the stages of its step.
#ifndef RW_PHYSICS_STATE_HPP
#define RW_PHYSICS_STATE_HPP

#include <BulletCollision/NarrowPhaseCollision/btPersistentManifold.h>

#include <deque>
#include <tuple>

#include "physics/broadphase.hpp"
#include "physics/manifold.hpp"
#include "physics/solver.hpp"

namespace rw {

constexpr unsigned all_layers = RW_LAYERS_BODIES | RW_LAYER_BASE | RW_LAYER_LIMB;

// Shapes this close are touching.
constexpr float touch_distance = 0.004f;

// Two shapes that touch, or may by the end of the step.
struct Contact {
    std::tuple<uint64_t, uint64_t, size_t, size_t> key; // the colliders' keys, then the shapes
    rw_collider *first, *second;                        // not to be followed in a later step
    Manifold manifold;
    float rolling_radius; // times the rolling resistance
    // For each point: where it is on the first collider, the impulses that the solver gave it
    // across and along the normal, and the speed at which the two were closing before that.
    std::array<rw_vec3, Manifold::capacity> anchors, frictions;
    std::array<float, Manifold::capacity> impulses, closing;
    // Its island had an impact or a squeeze. Starting from those impulses would act as a spring.
    bool struck;
};

// Memory that the step reuses. None of it carries from one step to the next.
struct Scratch {
    std::vector<size_t> parents;
    std::vector<rw_collider *> members, fast;
    std::vector<Contact *> ordered;
    std::vector<btCollisionObject *> bodies;
    std::vector<btTypedConstraint *> constraints;
    std::deque<btPersistentManifold> manifold_pool;
    std::vector<btPersistentManifold *> manifolds;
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
    std::unique_ptr<btRigidBody> ground = rw::make_rigid_body();
    rw::Solver solver;
    rw::Scratch scratch;
};

namespace rw {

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
