// The feet of a body that is known by its head and hands: when they step, and how they reach the
// floor from hips whose height is not theirs to choose.
#ifndef RW_IK_TRACKER_LEGS_H
#define RW_IK_TRACKER_LEGS_H

#include "ik/stepper.h"
#include "ik/trunk.h"

typedef struct rw_tracker_legs {
    rw_stepper stepper;
    rw_root root;
    rw_vec3 head;   // as of the latest update
    float age;      // since the start, for as long as that matters
    float stirred;  // from 0 after a rest to 1 in motion
    rw_spring cue;  // rises as the real left foot gets ahead of the right
    float cue_bias; // its mean over a stride or so
} rw_tracker_legs;

// Stands the feet under a trunk that has had its first update.
void rw_tracker_legs_start(rw_tracker_legs *legs, const rw_ik_rig *rig, const rw_trunk *trunk);

// Follows the update that the trunk has just had from `input`.
void rw_tracker_legs_update(rw_tracker_legs *legs, const rw_tracker_fit *fit, const rw_ik_rig *rig,
                            const rw_trunk *trunk, const rw_trunk_input *input, float dt);

// As rw_trunk_move.
void rw_tracker_legs_move(rw_tracker_legs *legs, rw_pose move);

// An ankle that the leg reaches from `hips`: on tiptoe if need be, or else off the floor.
rw_pose rw_tracker_legs_ankle(const rw_tracker_legs *legs, const rw_ik_rig *rig, int side,
                              rw_pose hips);

#endif
