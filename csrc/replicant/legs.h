// A replicant's legs: on the footrest, or on the gait's footholds unless a goal takes them
// elsewhere.
#ifndef RW_REPLICANT_LEGS_H
#define RW_REPLICANT_LEGS_H

#include "replicant/replicant.h"

// In the replicant's frame.
rw_pose rw_ankle_rest(const rw_replicant *replicant, int side);

// Poses a leg under the posture's hips. `foot` and `knee` blend it away from rest.
void rw_solve_leg(const rw_replicant *replicant, int side, rw_ik_target foot, rw_ik_target knee,
                  rw_posture *posture);

#endif
