// A walker's stepping. It follows the base and never moves it.
#ifndef RW_REPLICANT_GAIT_H
#define RW_REPLICANT_GAIT_H

#include "replicant/replicant.h"

void rw_gait_reset(rw_replicant *walker);
void rw_gait_update(rw_replicant *walker);

// The base jumps to each stair's height. This leaves the body where it was, to catch up smoothly.
void rw_gait_absorb_rise(rw_replicant *walker, float rise);

// In the replicant's frame.
rw_pose rw_gait_ankle(const rw_replicant *walker, int side);

// How far ahead of its shoulder a resting hand has swung.
float rw_gait_arm_swing(const rw_replicant *walker, int side);

#endif
