#include "ik/skeleton.h"

#include "base/check.h"

#define SHORTEST_BONE 1e-3f

rw_skeleton rw_skeleton_default(float height) {
    static const rw_vec3 trunk[RW_BONE_FIRST_SIDED] = {{0, 0, 0.95f}, {0, 0, 1.05f}, {0, 0, 1.22f},
                                                       {0, 0, 1.35f}, {0, 0, 1.47f}, {0, 0, 1.57f}};
    static const rw_vec3 left[RW_SIDE_BONE_COUNT] = {
        {0, 0.04f, 1.42f}, {0, 0.18f, 1.42f}, {0, 0.49f, 1.42f}, {0, 0.76f, 1.42f},
        {0, 0.09f, 0.91f}, {0, 0.09f, 0.50f}, {0, 0.09f, 0.08f}, {0.13f, 0.09f, 0.025f}};
    float scale = height / RW_REFERENCE_HEIGHT;
    rw_skeleton skeleton;
    for (int bone = 0; bone < RW_BONE_FIRST_SIDED; bone++) {
        skeleton.joints[bone] = rw_scale(trunk[bone], scale);
    }
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        for (int bone = 0; bone < RW_SIDE_BONE_COUNT; bone++) {
            rw_vec3 joint = rw_scale(left[bone], scale);
            joint.y *= rw_side_sign(side);
            skeleton.joints[rw_bone_of(side, bone)] = joint;
        }
    }
    return skeleton;
}

const char *rw_bone_name(int bone) {
    static const char *const names[RW_BONE_COUNT] = {"hips",
                                                     "spine",
                                                     "chest",
                                                     "upper_chest",
                                                     "neck",
                                                     "head",
                                                     "left_shoulder",
                                                     "left_upper_arm",
                                                     "left_lower_arm",
                                                     "left_hand",
                                                     "left_upper_leg",
                                                     "left_lower_leg",
                                                     "left_foot",
                                                     "left_toes",
                                                     "right_shoulder",
                                                     "right_upper_arm",
                                                     "right_lower_arm",
                                                     "right_hand",
                                                     "right_upper_leg",
                                                     "right_lower_leg",
                                                     "right_foot",
                                                     "right_toes"};
    return names[bone];
}

int rw_bone_parent(int bone) {
    if (bone < RW_BONE_FIRST_SIDED) {
        return bone - 1;
    }
    int sided = (bone - RW_BONE_FIRST_SIDED) % RW_SIDE_BONE_COUNT;
    if (sided == RW_SHOULDER) {
        return RW_BONE_UPPER_CHEST;
    }
    return sided == RW_UPPER_LEG ? RW_BONE_HIPS : bone - 1;
}

static bool check_apart(const rw_skeleton *skeleton, int first, int second, rw_error *error) {
    float distance = rw_distance(skeleton->joints[first], skeleton->joints[second]);
    return distance >= SHORTEST_BONE ||
           RW_FAIL(error, RW_ERROR_INVALID, "%s and %s must be at least %g m apart, not %g",
                   rw_bone_name(first), rw_bone_name(second), SHORTEST_BONE, distance);
}

// Catches a rig in other axes, which would otherwise be solved into nonsense.
static bool check_along(const rw_skeleton *skeleton, int from, int to, int axis, rw_error *error) {
    rw_vec3 span = rw_sub(skeleton->joints[to], skeleton->joints[from]);
    return rw_component(span, axis) > 0.7f * rw_length(span) ||
           RW_FAIL(error, RW_ERROR_INVALID,
                   "a skeleton must face +X with +Y left and +Z up, so %s must lie towards +%c "
                   "from %s, not at (%g, %g, %g) from it",
                   rw_bone_name(to), "XYZ"[axis], rw_bone_name(from), span.x, span.y, span.z);
}

static bool check_limb(const rw_skeleton *skeleton, int upper, rw_error *error) {
    return check_apart(skeleton, upper, upper + 1, error) &&
           check_apart(skeleton, upper + 1, upper + 2, error);
}

bool rw_skeleton_check(const rw_skeleton *skeleton, rw_error *error) {
    for (int bone = 0; bone < RW_BONE_COUNT; bone++) {
        if (!rw_check_position(skeleton->joints[bone], rw_bone_name(bone), error)) {
            return false;
        }
    }
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (!check_limb(skeleton, rw_bone_of(side, RW_UPPER_ARM), error) ||
            !check_limb(skeleton, rw_bone_of(side, RW_UPPER_LEG), error)) {
            return false;
        }
    }
    return check_apart(skeleton, RW_BONE_SPINE, RW_BONE_HEAD, error) &&
           check_along(skeleton, RW_BONE_HIPS, RW_BONE_HEAD, 2, error) &&
           check_along(skeleton, rw_bone_of(RW_RIGHT, RW_UPPER_ARM),
                       rw_bone_of(RW_LEFT, RW_UPPER_ARM), 1, error);
}

void rw_posture_place_joints(const rw_skeleton *skeleton, rw_posture *posture) {
    for (int bone = 1; bone < RW_BONE_COUNT; bone++) {
        int parent = rw_bone_parent(bone);
        posture->bones[bone].position = rw_joint_on(skeleton, bone, parent, posture->bones[parent]);
    }
}
