// A walker's stepping. It follows the base and never moves it.
#ifndef RW_REPLICANT_GAIT_H
#define RW_REPLICANT_GAIT_H

#include "replicant/replicant.h"

// Stands it still, with its feet side by side.
void rw_gait_reset(rw_replicant *walker);

// Once a step, after the base has moved. Small displacements are walked; after a large one, and
// in a fall, the feet are put under the body.
void rw_gait_update(rw_replicant *walker);

// The base jumps to each stair's height. This leaves the body where it was, to catch up smoothly.
void rw_gait_absorb_rise(rw_replicant *walker, float rise);

// The rest are in the replicant's frame.

// A standing foot is fixed in the world, and within 0.998 of the leg's length from these hips.
rw_pose rw_gait_ankle(const rw_replicant *walker, int side);

// They bob, sway over the standing foot, and turn with the leading leg.
rw_pose rw_gait_hips(const rw_replicant *walker);

// The chest turns against the hips.
rw_quat rw_gait_chest(const rw_replicant *walker);

// How far ahead of its shoulder a resting hand has swung.
float rw_gait_arm_swing(const rw_replicant *walker, int side);

#endif
