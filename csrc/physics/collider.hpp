// A rigid body and its shapes.
#ifndef RW_PHYSICS_COLLIDER_HPP
#define RW_PHYSICS_COLLIDER_HPP

#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "physics/bounds.hpp"
#include "physics/convert.hpp"
#include "physics/joint.hpp"
#include "physics/rows.hpp"

struct btDbvtNode;

struct rw_collider {
    // What a search reads comes first, to share a cache line.
    rw::Bounds bounds{}; // during a step, grown to cover its movement
    // Orders colliders by id and member. Every loop that affects the result runs in this order,
    // never in the order of memory or of the tree.
    uint64_t key = 0;
    rw_id id = 0, owner = 0;
    rw_layer layer = RW_LAYER_STATIC;
    rw_material material{};
    rw_physics *physics = nullptr;

    rw_pose pose{};
    rw_twist velocity{};
    rw_vec3 force{}, torque{};
    bool awake = false; // for a kinematic collider: moving
    float still_time = 0;
    rw_id thrower = 0; // whose arms and loads it passes through, until `thrown_time` runs out
    float thrown_time = 0;
    bool inert = false; // only queries see it

    std::vector<rw_shape> local_shapes, shapes;
    std::vector<rw::Bounds> shape_bounds;
    size_t tree = 0; // of the broadphase
    btDbvtNode *leaf = nullptr;
    rw::Bounds leaf_bounds{}; // they hold `bounds`

    float mass = 0;
    rw_vec3 inertia{};
    rw_pose mass_frame{};       // centre of mass and principal axes, in the collider's frame
    rw_pose world_mass_frame{}; // the same in the world; set_pose keeps it
    float radius = 0;           // of a ball about the centre of mass that holds every shape
    float thinness = 0;         // the least half extent of any shape

    // What the solver works on. It is filled in from the fields above for each solve, so they are
    // the whole state. Static colliders share the physics' ground body.
    std::unique_ptr<btRigidBody> body;
    std::unique_ptr<rw::Rows> rows; // upright colliders only

    std::unique_ptr<rw::Joint> joint; // to its parent, if it has one
    rw_collider *first_child = nullptr;

    // These last for one step.
    bool searched = false;
    float lookahead = 0;   // how far away it finds contacts
    rw_vec3 foreseen{};    // the movement that those contacts allow for
    rw_pose destination{}; // of the mass frame
    size_t island = 0;

    size_t awake_place = 0; // where it was in the physics' `awake`, when that was last noted

    [[nodiscard]] bool is_dynamic() const {
        return layer == RW_LAYER_DYNAMIC || rows != nullptr;
    }

    // Leaves its shapes where they were.
    void set_pose(const rw::Frame &frame) {
        frame.store(pose);
        frame.compose(rw::Frame(mass_frame)).store(world_mass_frame);
    }

    [[nodiscard]] rw_vec3 centre() const {
        return world_mass_frame.position;
    }

    [[nodiscard]] rw_vec3 velocity_at(rw_vec3 point) const {
        return rw_twist_at(velocity, rw_sub(point, centre()));
    }

    [[nodiscard]] bool is_moving() const {
        return rw_dot(velocity.linear, velocity.linear) > 0 ||
               rw_dot(velocity.angular, velocity.angular) > 0;
    }

    // A bound on the speed of any point of it.
    [[nodiscard]] float top_speed() const {
        return rw_length(velocity.linear) + rw_length(velocity.angular) * radius;
    }
};

namespace rw {

inline uint64_t collider_key(rw_id id, int member) {
    return static_cast<uint64_t>(id) << 32U | static_cast<uint64_t>(member);
}

inline void sort_by_key(std::vector<rw_collider *> &colliders) {
    const auto in_order = [](const rw_collider *a, const rw_collider *b) {
        return a->key < b->key;
    };
    // Most lists are short and in order already.
    if (!std::is_sorted(colliders.begin(), colliders.end(), in_order)) {
        std::sort(colliders.begin(), colliders.end(), in_order);
    }
}

inline bool passes_through(const rw_collider &body, const rw_collider &limb) {
    return limb.layer == RW_LAYER_LIMB &&
           (limb.inert || (body.thrown_time > 0 && limb.owner == body.thrower));
}

inline bool hangs_from(const rw_collider &child, const rw_collider &other) {
    return child.joint != nullptr && (child.joint->parent == &other || child.owner == other.owner);
}

// Whether the step makes contacts between them.
inline bool meet(const rw_collider &a, const rw_collider &b) {
    if (hangs_from(a, b) || hangs_from(b, a)) {
        return false;
    }
    if (a.layer == RW_LAYER_DYNAMIC || b.layer == RW_LAYER_DYNAMIC) {
        return !passes_through(a, b) && !passes_through(b, a);
    }
    return (a.is_dynamic() && b.layer != RW_LAYER_LIMB) ||
           (b.is_dynamic() && a.layer != RW_LAYER_LIMB);
}

// Works out the mass frame, inertia, radius and thinness from the shapes.
void weigh(rw_collider &collider, const rw_collider_def &def);

std::unique_ptr<btRigidBody> make_rigid_body();
void wake(rw_collider &collider);

// Leaves behind what hangs from it.
void teleport_alone(rw_collider &collider, rw_pose pose);

// Makes a dynamic body a limb of `holder`, or with 0 a free body, and does no more.
void change_holder(rw_collider &collider, rw_id holder);

} // namespace rw

#endif
