// The control record: all that a replicant is told each step. Actions, policies and people drive
// a replicant only by writing it, so any of them can be recorded and replayed as another.
//
// Every field is four bytes wide and there are no pointers, so it is also a NumPy record. All
// zeros means stand still and rest.
#ifndef RW_REPLICANT_CONTROL_H
#define RW_REPLICANT_CONTROL_H

#include "base/error.h"
#include "base/shape.h"
#include "ik/hand.h"

typedef enum rw_base_mode {
    RW_BASE_VELOCITY,
    RW_BASE_TORQUE // wheelchairs only
} rw_base_mode;

typedef enum rw_limb {
    RW_LIMB_HEAD,
    RW_LIMB_LEFT_HAND,
    RW_LIMB_RIGHT_HAND,
    RW_LIMB_HIPS,
    RW_LIMB_CHEST,
    RW_LIMB_LEFT_ELBOW,
    RW_LIMB_RIGHT_ELBOW,
    RW_LIMB_LEFT_KNEE,
    RW_LIMB_RIGHT_KNEE,
    RW_LIMB_LEFT_FOOT,
    RW_LIMB_RIGHT_FOOT,
    RW_LIMB_COUNT
} rw_limb;

// The head, hands, hips and chest come first. They are the limbs that something solid can block.
#define RW_EFFECTOR_COUNT 5

// Such as "left_hand".
const char *rw_limb_name(int limb);

static inline int rw_hand_limb(int side) {
    return RW_LIMB_LEFT_HAND + side;
}

static inline int rw_elbow_limb(int side) {
    return RW_LIMB_LEFT_ELBOW + side;
}

// The side of a hand; -1 for any other limb.
static inline int rw_hand_side(int limb) {
    return limb == RW_LIMB_LEFT_HAND || limb == RW_LIMB_RIGHT_HAND ? limb - RW_LIMB_LEFT_HAND : -1;
}

typedef enum rw_limb_mode {
    RW_LIMB_REST,
    RW_LIMB_TARGET,
    RW_LIMB_CLIP,
    RW_LIMB_ORIENT // takes its target's rotation, and stays where the body carries it
} rw_limb_mode;

// A movement over the ground, or its rate, in the replicant's frame.
typedef struct rw_planar {
    float forward, left, turn;
} rw_planar;

typedef struct rw_control {
    int32_t base_mode; // an rw_base_mode
    rw_planar velocity;
    float torques[RW_SIDE_COUNT]; // N m on each wheel
    float brake;                  // N m on each wheel, with torques
    rw_planar displacement;       // made once, as far as nothing blocks it, and then cleared

    int32_t limb_modes[RW_LIMB_COUNT];
    // In the replicant's frame. A rotation of four zeros leaves the rotation to the body.
    rw_pose limb_targets[RW_LIMB_COUNT];

    // From rest, as ik/hand.h has them. Thumb first: the spread, then three bends.
    float fingers[RW_SIDE_COUNT][RW_FINGER_COUNT][RW_FINGER_ANGLES];
    int32_t grip_closed[RW_SIDE_COUNT];
    rw_id grip_body[RW_SIDE_COUNT]; // 0 takes whatever is nearest at the moment of closing
    // Where the body goes, in the hand's frame. A rotation of four zeros takes it as it lies.
    rw_pose grip_pose[RW_SIDE_COUNT];
    int32_t grip_level[RW_SIDE_COUNT];    // 1 if that rotation is in the replicant's axes instead
    int32_t release_given[RW_SIDE_COUNT]; // 0 lets a released body keep the hand's velocity
    rw_vec3 release_velocity[RW_SIDE_COUNT]; // in the replicant's axes

    int32_t clip;                  // one of the scene's, for the limbs whose mode is clip; or 0
    float clip_phase, clip_weight; // each from 0 to 1
} rw_control;

static inline bool rw_rotation_is_given(rw_quat rotation) {
    return rotation.x != 0.0f || rotation.y != 0.0f || rotation.z != 0.0f || rotation.w != 0.0f;
}

// A limb's `pose`, with whatever its target gives in its place.
rw_pose rw_overridden(const rw_control *control, int limb, rw_pose pose);

// A record is counted, because an array that views it may outlive its replicant.
rw_control *rw_control_create(rw_error *error);
void rw_control_retain(rw_control *control);
void rw_control_release(rw_control *control);

// Refuses values that are not finite, and any field that this body would have to ignore.
bool rw_control_check(const rw_control *control, bool has_wheels, int clip_count, rw_error *error);

#endif
