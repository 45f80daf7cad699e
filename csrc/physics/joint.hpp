// A joint in the step. The solver finds velocities that respect it, and only its position is
// integrated: the body is then put exactly where that says, so no joint drifts or stretches.
#ifndef RW_PHYSICS_JOINT_HPP
#define RW_PHYSICS_JOINT_HPP

#include "physics/joint.h"

namespace rw {

struct Joint : rw_joint {
    rw_collider *parent = nullptr;       // or the world
    rw_collider *next_sibling = nullptr; // in order of key

    // These last for one step.
    float drive_speed = 0, drive_force = 0;
    float rate = 0;   // that the solver gave it
    float travel = 0; // which a sweep may have shortened
};

// Wakes the dynamic bodies that are joined to an awake collider.
void wake_joined(rw_collider &collider);

// Moves the awake jointed bodies, once all others have moved.
void move_joints(rw_physics &physics);

// Teleports all that hangs from a collider to where its joints say.
void bring_children(rw_collider &collider);

// What hangs from a held body belongs to its holder too, so that neither pushes the other.
void share_owner(rw_collider &collider);

// Removes its own joint, and those of its children.
void detach_all(rw_collider &collider);

} // namespace rw

#endif
