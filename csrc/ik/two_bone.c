#include "ik/two_bone.h"

static void follow(const rw_skeleton *skeleton, rw_pose hips, int bone, rw_posture *posture) {
    rw_vec3 offset = rw_sub(skeleton->joints[bone], skeleton->joints[RW_BONE_HIPS]);
    posture->bones[bone] = rw_make_pose(rw_transform(hips, offset), hips.rotation);
}

void rw_two_bone_trunk(const rw_skeleton *skeleton, rw_pose hips, rw_quat head,
                       rw_posture *posture) {
    for (int bone = 0; bone < RW_BONE_FIRST_SIDED; bone++) {
        follow(skeleton, hips, bone, posture);
    }
    posture->bones[RW_BONE_HEAD].rotation = head;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        follow(skeleton, hips, rw_bone_of(side, RW_SHOULDER), posture);
        follow(skeleton, hips, rw_bone_of(side, RW_UPPER_ARM), posture);
        follow(skeleton, hips, rw_bone_of(side, RW_UPPER_LEG), posture);
    }
}

// A limb neither locks straight, where its bend has no direction, nor folds flat.
static rw_vec3 limit_span(rw_vec3 span, float limb_length) {
    float length = rw_length(span);
    float limited = rw_clamp(length, 0.2f * limb_length, 0.9995f * limb_length);
    return limited == length ? span : rw_scale(rw_normalize_or(span, rw_unit_axis(0)), limited);
}

// The rotation that takes +X along a bone and +Z to its hinge.
static rw_quat bone_frame(rw_vec3 along, rw_vec3 hinge) {
    return rw_quat_from_axes((rw_axes){along, rw_cross(hinge, along), hinge});
}

// The middle joint points towards `pole`; in the T-pose it would point towards `rest_pole`.
static void solve_limb(const rw_skeleton *skeleton, int upper, rw_vec3 root, rw_pose end,
                       rw_vec3 pole, rw_vec3 rest_pole, rw_pose limb[3]) {
    float first = rw_bone_length(skeleton, upper), second = rw_bone_length(skeleton, upper + 1);
    rw_vec3 span = limit_span(rw_sub(end.position, root), first + second);
    float length = rw_length(span);
    rw_vec3 direction = rw_scale(span, 1.0f / length);
    rw_vec3 outward = rw_reject(pole, direction);
    outward =
        rw_length(outward) > 1e-4f ? rw_normalize_or(outward, pole) : rw_perpendicular(direction);
    float along = (length * length + first * first - second * second) / (2.0f * length);
    float out = sqrtf(rw_max(first * first - along * along, 0.0f));
    rw_vec3 middle = rw_add_scaled(rw_scale(direction, along), outward, out);

    rw_vec3 rest =
        rw_scale(rw_sub(skeleton->joints[upper + 1], skeleton->joints[upper]), 1 / first);
    rw_quat from_rest = rw_quat_inverse(bone_frame(rest, rw_cross(rest, rest_pole)));
    rw_vec3 hinge = rw_cross(direction, outward);
    rw_quat upper_frame = bone_frame(rw_scale(middle, 1.0f / first), hinge);
    rw_quat lower_frame = bone_frame(rw_scale(rw_sub(span, middle), 1.0f / second), hinge);
    limb[0] = rw_make_pose(root, rw_quat_multiply(upper_frame, from_rest));
    limb[1] = rw_make_pose(rw_add(root, middle), rw_quat_multiply(lower_frame, from_rest));
    limb[2] = rw_make_pose(rw_add(root, span), end.rotation);
}

rw_vec3 rw_two_bone_reach(const rw_skeleton *skeleton, const rw_posture *posture, int side,
                          rw_vec3 wrist) {
    int upper = rw_bone_of(side, RW_UPPER_ARM);
    rw_vec3 shoulder = posture->bones[upper].position;
    return rw_add(shoulder, limit_span(rw_sub(wrist, shoulder), rw_limb_length(skeleton, upper)));
}

void rw_two_bone_arm(const rw_skeleton *skeleton, const rw_posture *posture, int side,
                     rw_pose wrist, rw_pose arm[3]) {
    int upper = rw_bone_of(side, RW_UPPER_ARM);
    rw_vec3 pole = rw_rotate(posture->bones[RW_BONE_CHEST].rotation,
                             rw_v3(-0.8f, 0.3f * rw_side_sign(side), -0.7f));
    solve_limb(skeleton, upper, posture->bones[upper].position, wrist, pole, rw_v3(-1, 0, 0), arm);
}

void rw_two_bone_leg(const rw_skeleton *skeleton, int side, rw_pose ankle, rw_posture *posture) {
    int upper = rw_bone_of(side, RW_UPPER_LEG);
    solve_limb(skeleton, upper, posture->bones[upper].position, ankle, rw_v3(1, 0, 0.3f),
               rw_v3(1, 0, 0), &posture->bones[upper]);
}
