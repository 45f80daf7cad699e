// A humanoid skeleton in its T-pose: facing +X, palms down, standing on z = 0.
#ifndef RW_IK_SKELETON_H
#define RW_IK_SKELETON_H

#include "base/error.h"
#include "base/pose.h"

// The height of the person whose measurements are written in the source; others are scaled.
#define RW_REFERENCE_HEIGHT 1.75f

typedef enum rw_side {
    RW_LEFT,
    RW_RIGHT,
    RW_SIDE_COUNT
} rw_side;

// The bones that each side has, in their order within rw_bone.
typedef enum rw_side_bone {
    RW_SHOULDER,
    RW_UPPER_ARM,
    RW_LOWER_ARM,
    RW_HAND,
    RW_UPPER_LEG,
    RW_LOWER_LEG,
    RW_FOOT,
    RW_TOES,
    RW_SIDE_BONE_COUNT
} rw_side_bone;

typedef enum rw_bone {
    RW_BONE_HIPS,
    RW_BONE_SPINE,
    RW_BONE_CHEST,
    RW_BONE_UPPER_CHEST,
    RW_BONE_NECK,
    RW_BONE_HEAD,
    RW_BONE_FIRST_SIDED // the left side's bones, then the right side's
} rw_bone;

enum {
    RW_BONE_COUNT = RW_BONE_FIRST_SIDED + RW_SIDE_COUNT * RW_SIDE_BONE_COUNT
};

static inline int rw_bone_of(int side, int bone) {
    return RW_BONE_FIRST_SIDED + side * RW_SIDE_BONE_COUNT + bone;
}

// Which way the side lies along Y.
static inline float rw_side_sign(int side) {
    return side == RW_LEFT ? 1.0f : -1.0f;
}

// A vector of the left side as `side` has it, or the other way round.
static inline rw_vec3 rw_mirror(rw_vec3 vector, int side) {
    return rw_v3(vector.x, vector.y * rw_side_sign(side), vector.z);
}

// A rig with no upper chest has that joint at its chest's, and one with no toes at its ankles.
typedef struct rw_skeleton {
    rw_vec3 joints[RW_BONE_COUNT]; // where each bone starts
} rw_skeleton;

// Each bone's joint, and its rotation away from the T-pose.
typedef struct rw_posture {
    rw_pose bones[RW_BONE_COUNT];
} rw_posture;

rw_skeleton rw_skeleton_default(float height);

// Refuses joints that are not finite, limbs and spines of no length, and a body that is not upright
// and facing +X.
bool rw_skeleton_check(const rw_skeleton *skeleton, rw_error *error);

// Such as "left_upper_arm".
const char *rw_bone_name(int bone);

// Always an earlier bone, or -1 for the hips.
int rw_bone_parent(int bone);

// Where a bone's joint is, given its parent's pose.
static inline rw_vec3 rw_joint_on(const rw_skeleton *skeleton, int bone, int parent, rw_pose pose) {
    return rw_transform(pose, rw_sub(skeleton->joints[bone], skeleton->joints[parent]));
}

// Forward kinematics: works out every other position from the hips' and the rotations.
void rw_posture_place_joints(const rw_skeleton *skeleton, rw_posture *posture);

// From a bone's joint to the next bone's.
static inline float rw_bone_length(const rw_skeleton *skeleton, int bone) {
    return rw_distance(skeleton->joints[bone], skeleton->joints[bone + 1]);
}

// The length of the two bones that start at an upper arm or upper leg.
static inline float rw_limb_length(const rw_skeleton *skeleton, int upper) {
    return rw_bone_length(skeleton, upper) + rw_bone_length(skeleton, upper + 1);
}

#endif
