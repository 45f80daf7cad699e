// Leaning, twisting and crouching, so that a hand gets to what the arm alone cannot. Everything is
// in the replicant's frame.
#ifndef RW_REPLICANT_STANCE_H
#define RW_REPLICANT_STANCE_H

#include "replicant/replicant.h"

// The stance that takes least effort to bring each wrist within reach, or else nearest to that.
// A hand that has no target is NULL.
rw_stance rw_stance_for(const rw_replicant *replicant, const rw_vec3 *const wrists[RW_SIDE_COUNT]);

static inline bool rw_stance_is_upright(rw_stance stance) {
    return stance.forward == 0.0f && stance.left == 0.0f && stance.twist == 0.0f &&
           stance.crouch == 0.0f;
}

// The least time that a change of stance takes, in seconds.
float rw_stance_time(rw_stance from, rw_stance to);

rw_stance rw_stance_approach(rw_stance from, rw_stance to, float dt);

// Poses the bones from the hips to the head, on the seat or on the gait's hips.
void rw_stance_pose(const rw_replicant *replicant, rw_stance stance, rw_posture *posture);

// Where an arm starts from when the trunk is upright.
rw_vec3 rw_upright_shoulder(const rw_replicant *replicant, int side);

// The nearest point to `wrist` that max_reach allows.
rw_vec3 rw_within_ability(const rw_replicant *replicant, int side, rw_vec3 wrist);

#endif
