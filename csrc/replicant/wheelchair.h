// How a wheelchair meets the ground.
//
// The chair is one rigid body that floats just clear of the floor and can be turned only about
// its own up axis, so it never tips. Four rays set its height, pitch and roll. Its wheels are rows
// in the solver: limits on a row's force are the motor, the brake, rolling resistance and grip.
#ifndef RW_REPLICANT_WHEELCHAIR_H
#define RW_REPLICANT_WHEELCHAIR_H

#include "replicant/replicant.h"

// Finds the ground afresh, for a chair that has just been put somewhere.
void rw_chair_reset(rw_replicant *chair);

// Likewise after a displacement, and turns its velocity with it.
void rw_chair_displaced(rw_replicant *chair, float turn);

// Before the physics: sets the rows.
void rw_chair_drive(rw_replicant *chair, const rw_control *control);

// After the physics: takes the new pose and rests it on the ground.
void rw_chair_follow_ground(rw_replicant *chair);

// What its motors put into the wheels in the latest step, in joules. Braking gives nothing back.
float rw_chair_work(const rw_replicant *chair);

// How a chair near `base` would rest.
rw_pose rw_chair_settle(const rw_replicant *chair, rw_pose base);

#endif
