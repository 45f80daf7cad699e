// Hands: their measurements, their fingers' angles, and retargeting from tracked joints. Nothing
// here has memory, so the same arguments give the same bits.
//
// A hand's joints are OpenXR's 26, in its order and with its axes: -Z along the bone towards the
// fingertip, and +Y out of the back of the hand or the nail. A wrist's pose on its own is a bone's:
// its rotation is away from the T-pose.
#ifndef RW_IK_HAND_H
#define RW_IK_HAND_H

#include "ik/skeleton.h"

typedef enum rw_finger {
    RW_THUMB,
    RW_INDEX_FINGER,
    RW_MIDDLE_FINGER,
    RW_RING_FINGER,
    RW_LITTLE_FINGER,
    RW_FINGER_COUNT
} rw_finger;

// The bones of a finger that move. A thumb's first is its metacarpal.
#define RW_FINGER_BONES 3

// A finger's angles are its spread, and then the bend at the start of each bone, in radians away
// from the resting hand. Spread is towards the thumb, and a thumb's is out from the palm; bends
// close the hand. Both hands take the same numbers for mirrored shapes.
#define RW_FINGER_ANGLES 4

// One hand's angles, laid out as in the control record. Functions take its `values`, or the
// record's.
typedef struct rw_finger_angles {
    float values[RW_FINGER_COUNT][RW_FINGER_ANGLES];
} rw_finger_angles;

#define RW_HAND_JOINT_COUNT 26
#define RW_HAND_JOINT_PALM 0
#define RW_HAND_JOINT_WRIST 1

// The joint at the start of a finger's first moving bone. The next three are the rest of the
// finger; the one before is its metacarpal's, or for a thumb the wrist.
static inline int rw_knuckle_joint(int finger) {
    return 2 + 5 * finger;
}

static inline int rw_tip_joint(int finger) {
    return rw_knuckle_joint(finger) + RW_FINGER_BONES;
}

// Such as "index_proximal".
const char *rw_hand_joint_name(int joint);

typedef struct rw_finger_rig {
    rw_vec3 root, knuckle; // where its metacarpal starts, and where its first moving bone does
    float lengths[RW_FINGER_BONES];
    float least[RW_FINGER_ANGLES], most[RW_FINGER_ANGLES]; // from straight, not from rest
    bool is_stand_in;                                      // the hand lacks this finger
} rw_finger_rig;

// Measured from the wrist in the T-pose, as a left hand: a right one is mirrored in Y.
typedef struct rw_hand_rig {
    int side;
    float scale; // its size, over that of the hand of a person of the reference height
    rw_finger_rig fingers[RW_FINGER_COUNT];
} rw_hand_rig;

// A hand in proportion to the skeleton's arm. This is a replicant's.
rw_hand_rig rw_hand_rig_of(const rw_skeleton *skeleton, int side);

// From where each joint that is `given` rests, measured from the wrist. The hand may point any way
// and its fingers may be bent. Refuses bones of no length, a palm of no width, and a finger that
// lacks its knuckle. With none given, it is rw_hand_rig_of.
bool rw_hand_rig_from_joints(rw_hand_rig *rig, const rw_skeleton *skeleton, int side,
                             const rw_vec3 joints[RW_HAND_JOINT_COUNT],
                             const bool given[RW_HAND_JOINT_COUNT], rw_error *error);

// Forward kinematics, in the frame that `wrist` is in. The angles must be finite, and are clamped
// to the joints' limits.
void rw_hand_place_joints(const rw_hand_rig *rig, rw_pose wrist, const rw_finger_angles *fingers,
                          rw_pose joints[RW_HAND_JOINT_COUNT]);

// The angles and the wrist's pose with which the rig looks most like the tracked hand, and keeps
// its pinches. The wrist is in the frame of `tracked`. Only positions are read, and not those of
// the palm or the fingers' metacarpals. Returns false, and writes nothing, if they are not finite
// or cannot be a hand in metres, as when a runtime gives zeros for one that it has lost.
bool rw_hand_retarget(const rw_hand_rig *rig, const rw_pose tracked[RW_HAND_JOINT_COUNT],
                      float fingers[][RW_FINGER_ANGLES], rw_pose *wrist);

// Rolls the placed thumb's bones about themselves until its nail faces as the tracked one's does.
// No joint moves. Does nothing if the tracked thumb's rotation is four zeros.
void rw_hand_roll_thumb(const rw_pose tracked[RW_HAND_JOINT_COUNT],
                        rw_pose joints[RW_HAND_JOINT_COUNT]);

// A pinch closes under the first gap, in metres, and is open again beyond the second.
#define RW_PINCH_CLOSED 0.03f
#define RW_PINCH_OPEN 0.05f

// From the tip of the thumb to that of the index finger.
static inline float rw_hand_pinch_gap(const rw_pose joints[RW_HAND_JOINT_COUNT]) {
    return rw_distance(joints[rw_tip_joint(RW_THUMB)].position,
                       joints[rw_tip_joint(RW_INDEX_FINGER)].position);
}

typedef enum rw_hand_shape {
    RW_HAND_SHAPE_REST,
    RW_HAND_SHAPE_FLAT,
    RW_HAND_SHAPE_PINCH,
    RW_HAND_SHAPE_POINT,
    RW_HAND_SHAPE_FIST,
    RW_HAND_SHAPE_HOLD, // round something as wide as a mug
    RW_HAND_SHAPE_COUNT
} rw_hand_shape;

void rw_hand_shape_angles(rw_hand_shape shape, float fingers[][RW_FINGER_ANGLES]);

// The angles for a controller, whose trigger and squeeze are each clamped to 0 to 1. Neither gives
// zeros, the trigger alone pinches, the squeeze alone points, and both make a fist. A fist would
// pass through a load: write zeros while the hand holds one, and the fingers close round it.
void rw_hand_curl(float trigger, float squeeze, float fingers[][RW_FINGER_ANGLES]);

// How far each angle can go from rest.
void rw_hand_limits(const rw_hand_rig *rig, float least[][RW_FINGER_ANGLES],
                    float most[][RW_FINGER_ANGLES]);

#endif
