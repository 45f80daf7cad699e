#include "xr/gestures.h"

// Of a finger's reach: a fist closes under the first, and is open again beyond the second.
#define FIST_CLOSED 1.15f
#define FIST_OPEN 1.35f
#define STRAIGHT 1.6f

// From the wrist to the fingertip, over that to the knuckle: about 2 if straight, and 1 if curled.
static float reach_of(const rw_pose *joints, int finger) {
    rw_vec3 wrist = joints[RW_HAND_JOINT_WRIST].position;
    return rw_distance(wrist, joints[rw_tip_joint(finger)].position) /
           rw_max(rw_distance(wrist, joints[rw_knuckle_joint(finger)].position), 1e-3f);
}

static bool touches_thumb(const rw_pose *joints, int finger, bool touched) {
    return rw_distance(joints[rw_tip_joint(RW_THUMB)].position,
                       joints[rw_tip_joint(finger)].position) <
           (touched ? RW_PINCH_OPEN : RW_PINCH_CLOSED);
}

uint32_t rw_xr_gestures(const rw_pose joints[RW_HAND_JOINT_COUNT], uint32_t before) {
    const uint32_t pinch = 1U << RW_BUTTON_TRIGGER, fist = 1U << RW_BUTTON_GRIP,
                   menu = 1U << RW_BUTTON_MENU;
    // The index finger is left out, as it is when a controller's grip is squeezed.
    float longest =
        rw_max(reach_of(joints, RW_MIDDLE_FINGER),
               rw_max(reach_of(joints, RW_RING_FINGER), reach_of(joints, RW_LITTLE_FINGER)));
    uint32_t now = longest < ((before & fist) != 0 ? FIST_OPEN : FIST_CLOSED) ? fist : 0;
    now |= touches_thumb(joints, RW_INDEX_FINGER, (before & pinch) != 0) ? pinch : 0;
    bool is_open = (before & menu) != 0 || (reach_of(joints, RW_INDEX_FINGER) > STRAIGHT &&
                                            reach_of(joints, RW_MIDDLE_FINGER) > STRAIGHT);
    return now == 0 && is_open && touches_thumb(joints, RW_LITTLE_FINGER, (before & menu) != 0)
               ? menu
               : now;
}
