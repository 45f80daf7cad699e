// The parts of an operator's frame. Each writes its share of `control`, a copy of the record.
#ifndef RW_TELEOP_PARTS_H
#define RW_TELEOP_PARTS_H

#include "teleop/operator.h"

typedef struct rw_operator_frame {
    rw_operator *self;
    rw_replicant *replicant;
    const rw_tracked *tracked;
    float dt; // since the last frame, which may be 0 or very long
    rw_control control;
} rw_operator_frame;

// The base's pose once a displacement has been made in full.
rw_pose rw_displaced_base(const rw_replicant *replicant, rw_planar displacement);

// Adds a move to one that no step has made yet. It is in the frame that the first ends in.
void rw_add_displacement(rw_planar *displacement, rw_vec3 shift, float turn);

// How far the targets and the view lie above where the base alone would put them.
float rw_floor_lag(const rw_operator *self, const rw_replicant *replicant);

// A walker steps and turns to keep under the person, while the play area stays where it is in the
// world. What blocks the walker pushes the play area back.
void rw_roam(rw_operator_frame *frame);

// Arm swing or the stick, turns, and rewinds.
void rw_steer(rw_operator_frame *frame);

void rw_push_rims(rw_operator_frame *frame);

// Whether an operator's preventions find a drop within `distance` of the base's edge, along a level
// unit vector in the world.
bool rw_meets_drop(const rw_operator_frame *frame, rw_vec3 direction, float distance);

// Reads a hand's movement and buttons, before anything uses them.
void rw_read_hand(rw_operator_frame *frame, int side);

// Writes a tracked hand's target, fingers and grip.
void rw_drive_hand(rw_operator_frame *frame, int side);

// Sets a hand's pulse for what it has newly met.
void rw_feel(rw_operator_frame *frame, int side, bool held_rim);

#endif
