#include "replicant/fingers.h"

#include <string.h>

#include "replicant/handle.h"

static bool is_resting(const float angles[RW_FINGER_ANGLES]) {
    return angles[0] == 0.0f && angles[1] == 0.0f && angles[2] == 0.0f && angles[3] == 0.0f;
}

void rw_replicant_hand_joints(const rw_replicant *replicant, int side,
                              rw_pose joints[RW_HAND_JOINT_COUNT]) {
    rw_finger_angles fingers;
    rw_hand_shape_angles(rw_held_id(replicant, side) != 0 ? RW_HAND_SHAPE_HOLD : RW_HAND_SHAPE_REST,
                         fingers.values);
    for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
        const float *commanded = replicant->command.fingers[side][finger];
        if (!is_resting(commanded)) {
            memcpy(fingers.values[finger], commanded, sizeof fingers.values[finger]);
        }
    }
    rw_hand_rig rig = rw_physique_hand(&replicant->physique, side);
    rw_hand_place_joints(&rig, rw_replicant_part_pose(replicant, rw_part_of(side, RW_HAND)),
                         &fingers, joints);
}
