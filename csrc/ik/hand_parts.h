// What the files about hands share. All of it is in a left hand's T-pose: the fingers along +Y, the
// thumb towards +X, and the back of the hand up. Angles here are from straight.
#ifndef RW_IK_HAND_PARTS_H
#define RW_IK_HAND_PARTS_H

#include "ik/hand.h"

// A finger that is posed. It spreads about one axis, and then all its joints bend about `hinge`, so
// it cannot leave its plane.
typedef struct rw_finger_chain {
    rw_vec3 hinge;
    rw_vec3 directions[RW_FINGER_BONES];
    rw_vec3 points[RW_FINGER_BONES + 1]; // from the knuckle to the tip
} rw_finger_chain;

// With all angles at zero, X is its hinge and it lies along Y. It spreads about -Z.
rw_axes rw_finger_mount(int finger);

void rw_finger_pose(const rw_finger_rig *rig, const rw_axes *mount,
                    const float angles[RW_FINGER_ANGLES], rw_finger_chain *chain);

const float *rw_finger_rest(int finger);

// The rotation of the frame that two vectors from the wrist span. False if they are in line.
static inline bool rw_palm_frame(rw_vec3 first, rw_vec3 second, rw_quat *frame) {
    rw_vec3 normal = rw_cross(first, second);
    float area = rw_length(normal);
    if (!(area > 0.02f * rw_length(first) * rw_length(second) && area > 1e-12f)) {
        return false;
    }
    rw_vec3 z = rw_scale(normal, 1.0f / area);
    rw_vec3 x = rw_normalize_or(rw_cross(z, rw_add(first, second)), rw_perpendicular(z));
    *frame = rw_quat_from_axes((rw_axes){x, rw_cross(z, x), z});
    return true;
}

#endif
