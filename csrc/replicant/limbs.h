// Moves the head and hands towards their targets, as far as nothing blocks them, and poses the
// body around them.
#ifndef RW_REPLICANT_LIMBS_H
#define RW_REPLICANT_LIMBS_H

#include "replicant/replicant.h"

// Puts every limb at rest at once.
void rw_limbs_reset(rw_replicant *replicant);
void rw_limbs_update(rw_replicant *replicant, const rw_control *control);

// The rest are in the replicant's frame.

// Where a hand rests: at the side or on the wheel, or in front if it holds something.
rw_pose rw_hand_rest(const rw_replicant *replicant, int side);

// How a hand at `wrist` lies if left to itself: in line with the forearm, or as it is now if it
// holds something, so that a mug stays upright.
rw_quat rw_hand_free_rotation(const rw_replicant *replicant, int side, rw_vec3 wrist);

#endif
