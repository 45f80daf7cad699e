// Stateless posing: a rigid trunk and two-bone limbs. Bones always keep their lengths.
#ifndef RW_IK_TWO_BONE_H
#define RW_IK_TWO_BONE_H

#include "ik/skeleton.h"

// Poses the hips, spine, neck and head, and the joints that the limbs hang from.
void rw_two_bone_trunk(const rw_skeleton *skeleton, rw_pose hips, rw_quat head,
                       rw_posture *posture);

// The nearest place to `wrist` that the arm can put it. The trunk must be posed.
rw_vec3 rw_two_bone_reach(const rw_skeleton *skeleton, const rw_posture *posture, int side,
                          rw_vec3 wrist);

// Gives the upper arm, lower arm and hand. The elbow points down, back and a little out.
void rw_two_bone_arm(const rw_skeleton *skeleton, const rw_posture *posture, int side,
                     rw_pose wrist, rw_pose arm[3]);

// The knee points forward and up. A foot that is out of reach is left short.
void rw_two_bone_leg(const rw_skeleton *skeleton, int side, rw_pose ankle, rw_posture *posture);

#endif
