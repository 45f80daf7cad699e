// A replicant's fingers. They follow from the record that the latest step obeyed and from whether
// the hand holds something, so they are worked out only for whoever asks.
#ifndef RW_REPLICANT_FINGERS_H
#define RW_REPLICANT_FINGERS_H

#include "replicant/replicant.h"

// In the world, as ik/hand.h has them.
void rw_replicant_hand_joints(const rw_replicant *replicant, int side,
                              rw_pose joints[RW_HAND_JOINT_COUNT]);

#endif
