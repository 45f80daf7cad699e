// Joints. Each hangs a dynamic body from one parent, so jointed bodies form trees, and a joint is
// known by its body. Callers check their input first: nothing here does.
#ifndef RW_PHYSICS_JOINT_H
#define RW_PHYSICS_JOINT_H

#include "physics/physics.h"

#ifdef __cplusplus
extern "C" {
#endif

#define RW_MAX_HANDLES 2
#define RW_JOINT_ROWS 10

typedef enum rw_joint_kind {
    RW_JOINT_FIXED,
    RW_JOINT_REVOLUTE,
    RW_JOINT_PRISMATIC,
    RW_JOINT_KIND_COUNT
} rw_joint_kind;

// What never changes. Points and the axis are in the body's own frame.
typedef struct rw_joint_def {
    int32_t kind; // an rw_joint_kind
    rw_id parent; // 0 is the world
    rw_pose rest; // of the body in its parent's frame, at position 0
    rw_vec3 anchor, axis;
    int32_t handle_count;
    rw_vec3 handles[RW_MAX_HANDLES]; // where a hand takes hold to move it
} rw_joint_def;

// In radians and newton metres for a revolute joint; in metres and newtons for a prismatic one.
typedef struct rw_joint_settings {
    float low, high; // either may be infinite
    float friction;
    float damping; // for each unit of speed
} rw_joint_settings;

typedef struct rw_joint {
    rw_joint_def def;
    rw_joint_settings settings;
    float position;                // within half a turn of 0, if it turns without limit
    float impulses[RW_JOINT_ROWS]; // the last solve's, which start the next
} rw_joint;

// Puts the body at the joint's position. `parent` is NULL for the world.
bool rw_collider_attach(rw_collider *collider, rw_collider *parent, const rw_joint *joint,
                        rw_error *error);
// Destroying either collider does this too.
void rw_collider_detach(rw_collider *collider);

// NULL if it has none.
const rw_joint *rw_collider_joint(const rw_collider *collider);
// Whether it has a joint, or is the parent of one.
bool rw_collider_is_jointed(const rw_collider *collider);

// The rest need a collider that has a joint.

// Where it would be at another position.
rw_pose rw_joint_pose_at(const rw_collider *collider, float position);
// How a point in the world, fixed to the body, moves for each unit of position.
rw_vec3 rw_joint_motion_at(const rw_collider *collider, rw_vec3 point);
float rw_joint_velocity(const rw_collider *collider);

// Teleports it within the new limits, with all that hangs from it, and stops it.
void rw_joint_set_position(rw_collider *collider, float position);
void rw_joint_set_velocity(rw_collider *collider, float velocity);
void rw_joint_set_settings(rw_collider *collider, rw_joint_settings settings);

// For the next step, brings it to a speed with a force or torque of up to `most`.
void rw_joint_drive(rw_collider *collider, float speed, float most);

// For a restore, which places the colliders itself.
void rw_joint_load(rw_collider *collider, const rw_joint *joint);
// For playback, which has placed the colliders: takes its position from where they are.
void rw_joint_measure(rw_collider *collider);

#ifdef __cplusplus
}
#endif

#endif
