// The options, and the order in which the parts are solved.
#include "ik/solver.h"

#include "base/check.h"

#define MOST_ITERATIONS 1000

// Beyond this a shoulder swings past its target, and loses reach.
#define MOST_SHOULDER_SWING 1.5f

rw_ik_options rw_ik_default_options(void) {
    return (rw_ik_options){.preserve_curvature = true,
                           .prevent_buckling = 1.0f,
                           .spine_iterations = 20,
                           .shoulders = 1.0f,
                           .shoulder_forward = 1.0f,
                           .shoulder_upward = 1.0f,
                           .elbow_model = RW_IK_ELBOW_FITTED,
                           .arm_struggle = {0.99f, 1.04f},
                           .leg_struggle = {0.99f, 1.04f}};
}

static bool is_arm_bone(int bone, int side) {
    return bone >= rw_bone_of(side, RW_SHOULDER) && bone <= rw_bone_of(side, RW_HAND);
}

static bool hangs_on_other_arm(const rw_ik_options *options, int side) {
    const rw_ik_hand_parent *parent = &options->hand_parents[side];
    return parent->weight > 0.0f && is_arm_bone(parent->bone, 1 - side);
}

static bool check_weight(float weight, const char *name, rw_error *error) {
    return rw_check_range(weight, 0.0f, 1.0f, name, "", error);
}

static bool check_struggle(rw_ik_struggle struggle, const char *name, rw_error *error) {
    return (struggle.start >= 0.0f && struggle.start <= 1.0f && struggle.end >= 1.0f &&
            struggle.end <= 10.0f) ||
           RW_FAIL(error, RW_ERROR_INVALID,
                   "%s must start from 0 to 1 and end from 1 to 10, not (%g, %g)", name,
                   struggle.start, struggle.end);
}

static bool check_hand_parent(const rw_ik_options *options, int side, rw_error *error) {
    const rw_ik_hand_parent *parent = &options->hand_parents[side];
    if (parent->weight == 0.0f) {
        return true;
    }
    if (parent->bone < 0 || parent->bone >= RW_BONE_COUNT) {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "a hand's parent must be a bone from 0 to %d, not %d", RW_BONE_COUNT - 1,
                       parent->bone);
    }
    if (is_arm_bone(parent->bone, side)) {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "the parent of %s must be outside its own arm, not %s",
                       rw_bone_name(rw_bone_of(side, RW_HAND)), rw_bone_name(parent->bone));
    }
    if (hangs_on_other_arm(options, RW_LEFT) && hangs_on_other_arm(options, RW_RIGHT)) {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "only one hand can have the other arm as its parent");
    }
    return check_weight(parent->weight, "a hand parent's weight", error) &&
           rw_check_position(parent->offset.position, "a hand parent's offset", error) &&
           (rw_quat_dot(parent->offset.rotation, parent->offset.rotation) == 0.0f ||
            rw_check_rotation(parent->offset.rotation, "a hand parent's rotation", error));
}

bool rw_ik_check_options(const rw_ik_options *options, rw_error *error) {
    return check_weight(options->hips_priority, "hips_priority", error) &&
           check_weight(options->prevent_buckling, "prevent_buckling", error) &&
           check_weight(options->chest_follows_head, "chest_follows_head", error) &&
           check_weight(options->chest_moves_neck, "chest_moves_neck", error) &&
           rw_check_range((float)options->spine_iterations, 0, MOST_ITERATIONS, "spine_iterations",
                          "", error) &&
           check_weight(options->shoulders, "shoulders", error) &&
           rw_check_range(options->shoulder_forward, 0, MOST_SHOULDER_SWING, "shoulder_forward", "",
                          error) &&
           rw_check_range(options->shoulder_upward, 0, MOST_SHOULDER_SWING, "shoulder_upward", "",
                          error) &&
           rw_check_range((float)options->elbow_model, 0, RW_IK_ELBOW_MODEL_COUNT - 1,
                          "elbow_model", "", error) &&
           check_struggle(options->arm_struggle, "arm_struggle", error) &&
           check_struggle(options->leg_struggle, "leg_struggle", error) &&
           check_hand_parent(options, RW_LEFT, error) &&
           check_hand_parent(options, RW_RIGHT, error) &&
           check_weight(options->double_knees, "double_knees", error) &&
           rw_check_position(options->ground_origin, "ground_origin", error) &&
           rw_check_range(options->ground_radius, 0.0f, 10.0f, "ground_radius", "m", error);
}

static void solve_limbs(const rw_ik_rig *rig, int parts, const rw_ik_targets *targets,
                        const rw_ik_options *options, const rw_ground *ground,
                        rw_posture *posture) {
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (parts & (RW_IK_LEFT_LEG << side)) {
            rw_ik_solve_leg(rig, side, targets, options, ground, posture);
        }
    }
    int first = hangs_on_other_arm(options, RW_LEFT) ? RW_RIGHT : RW_LEFT;
    for (int i = 0; i < RW_SIDE_COUNT; i++) {
        if (parts & (RW_IK_LEFT_ARM << (first ^ i))) {
            rw_ik_solve_arm(rig, first ^ i, targets, options, posture);
        }
    }
}

void rw_ik_solve(const rw_ik_rig *rig, const rw_ik_targets *targets, const rw_ik_options *options,
                 const rw_ground *ground, rw_posture *posture) {
    rw_ik_solve_trunk(rig, targets, options, ground, posture);
    solve_limbs(rig, RW_IK_WHOLE_BODY, targets, options, ground, posture);
}

void rw_ik_solve_parts(const rw_ik_rig *rig, int parts, const rw_ik_targets *targets,
                       const rw_ik_options *options, const rw_ground *ground, rw_posture *posture) {
    if (parts & RW_IK_TRUNK) {
        rw_pose *bones = posture->bones;
        rw_pose hips = bones[RW_BONE_HIPS], chest = bones[RW_BONE_UPPER_CHEST];
        rw_ik_solve_trunk(rig, targets, options, ground, posture);
        for (int bone = RW_BONE_FIRST_SIDED; bone < RW_BONE_COUNT; bone++) {
            bones[bone] =
                is_arm_bone(bone, RW_LEFT) || is_arm_bone(bone, RW_RIGHT)
                    ? rw_compose(bones[RW_BONE_UPPER_CHEST], rw_relative(chest, bones[bone]))
                    : rw_compose(bones[RW_BONE_HIPS], rw_relative(hips, bones[bone]));
        }
    }
    solve_limbs(rig, parts, targets, options, ground, posture);
}
