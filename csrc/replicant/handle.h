// A hand on a door, a drawer or anything else that moves on a joint. The hand stays on the body,
// and drags the joint towards where the hand is told to be.
#ifndef RW_REPLICANT_HANDLE_H
#define RW_REPLICANT_HANDLE_H

#include "replicant/replicant.h"

// The most that a hand pulls or pushes with, in newtons.
float rw_hand_strength(const rw_replicant *replicant);

// The middle of the palm, in the hand's frame.
static inline rw_vec3 rw_palm_offset(const rw_replicant *replicant, int side) {
    return replicant->physique.shapes[rw_part_of(side, RW_HAND)].pose.position;
}

// The id of a hand's load or of the body whose handle it has, or 0.
rw_id rw_held_id(const rw_replicant *replicant, int side);

// The body must have a joint that moves.
void rw_take_handle(rw_replicant *replicant, int side, const rw_body *body);

// Once a step. An arm that has let go goes on passing through the body until it is clear of that.
void rw_part_from_handles(rw_replicant *replicant);

// The trunk must bring both a wrist's target and any handle that the hand has within reach. This is
// the wrist for whichever is further from the shoulder, in the replicant's frame.
rw_vec3 rw_further_of_handle(const rw_replicant *replicant, int side, rw_vec3 target);

// Once a step for a hand that has a handle. Drives the joint, and returns where the wrist must be
// in place of `goal`; both are in the replicant's frame. A hand that has no target only follows.
// The grip slips if the two are too far apart.
rw_pose rw_drag_handle(rw_replicant *replicant, int side, rw_pose goal, bool has_target);

#endif
