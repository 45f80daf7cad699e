#include "ik/skeleton.h"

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
