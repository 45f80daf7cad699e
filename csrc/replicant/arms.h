// A replicant's arm, solved on a given trunk: its own, or one that a plan is trying out. Everything
// is in the replicant's frame.
#ifndef RW_REPLICANT_ARMS_H
#define RW_REPLICANT_ARMS_H

#include "replicant/replicant.h"

// The wrist's rotation may be four zeros, and `elbow` NULL.
void rw_solve_arm(const rw_replicant *replicant, const rw_posture *trunk, int side, rw_pose wrist,
                  const rw_ik_target *elbow, rw_pose arm[RW_IK_ARM_BONES]);

// The nearest place to `wrist` that the arm gets to.
rw_vec3 rw_within_arms_reach(const rw_replicant *replicant, const rw_posture *trunk, int side,
                             rw_vec3 wrist);

// How a hand at `wrist` lies if left to itself: in line with the forearm, or as it is now if it
// holds something, so that a mug stays upright.
rw_quat rw_hand_free_rotation(const rw_replicant *replicant, const rw_posture *trunk, int side,
                              rw_vec3 wrist);

// A hand with its thumb uppermost, whose fingers point along a heading and down by a pitch.
rw_quat rw_hand_pointing(int side, float heading, float pitch);

// Turns a hand about the vertical to point along a heading, which keeps its load level.
rw_quat rw_hand_swung_to(int side, rw_quat hand, float heading);

#endif
