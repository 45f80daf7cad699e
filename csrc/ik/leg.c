// Legs, feet and toes.
#include "ik/estimate.h"
#include "ik/limb.h"

// The tangent of the angle by which a knee follows a foot that is turned right out.
#define KNEE_FOLLOWS_FOOT 0.9f

// A foot whose rotation is free stays level until its ankle is bent this far.
#define ANKLE_RANGE 0.9f

// In a leg folded flat, a double knee moves the shin by this share of its length.
#define DOUBLE_KNEE_SHIFT (1.0f / 3.5f)

// The knee points forward from a hanging leg, up from a raised one and down from one held back.
// Its one singular direction leads from the hip joint up through the small of the back.
static rw_vec3 natural_bend(rw_vec3 axis, rw_quat hips, rw_quat foot, float foot_weight) {
    rw_vec3 bend = rw_ik_carry(rw_rotate(hips, rw_v3(0.96f, 0, 0.28f)),
                               rw_rotate(hips, rw_v3(0.28f, 0, -0.96f)), axis);
    // Only the foot's left-right axis counts, so pointing or raising the toes leaves the knee be.
    float turn = foot_weight * KNEE_FOLLOWS_FOOT * rw_dot(rw_quat_axes(foot).y, bend);
    return rw_ik_across(rw_add_scaled(bend, rw_cross(axis, bend), turn), axis);
}

// About half of the foot's twist, up to a right angle. Exactly half would flip at a half turn, so
// beyond that the share falls smoothly back to nothing.
static rw_quat roll_shin(const rw_ik_limb *leg, rw_quat shin, rw_quat foot) {
    rw_quat ankle = rw_quat_multiply(rw_quat_inverse(shin), foot);
    float along = rw_dot(rw_v3(ankle.x, ankle.y, ankle.z), leg->lower_axis);
    rw_vec3 part = rw_scale(leg->lower_axis, along * ankle.w * (0.5f + 0.55f * along * along));
    return rw_quat_multiply(shin, rw_quat_normalize(rw_q4(part.x, part.y, part.z, 1.0f)));
}

// Turns a bone, whose far end is at `end`, to point from `start` at `point`. Returns its direction.
static rw_vec3 point_bone(rw_pose *bone, rw_vec3 end, rw_vec3 start, rw_vec3 point) {
    rw_vec3 before = rw_normalize_or(rw_sub(end, bone->position), rw_v3(0, 0, -1));
    rw_quat turn = rw_quat_between(before, rw_normalize_or(rw_sub(point, start), before));
    *bone = rw_make_pose(start, rw_quat_multiply(turn, bone->rotation));
    return rw_rotate(turn, before);
}

// Swinging the ordinary solution's bones keeps their roll defined when the leg is straight.
static void straddle(const rw_ik_limb *leg, const rw_ik_target *knee, rw_vec3 ankle,
                     rw_pose bones[3]) {
    rw_vec3 root = bones[0].position, bent = bones[1].position;
    rw_vec3 thigh =
        point_bone(&bones[0], bent, root, rw_ik_mix(bent, knee->pose.position, knee->weight));
    rw_vec3 joint = rw_add_scaled(root, thigh, leg->upper);
    rw_vec3 shin = point_bone(&bones[1], bones[2].position, joint, ankle);
    bones[2].position = rw_add_scaled(joint, shin, leg->lower);
}

static void double_knee(const rw_ik_limb *leg, float weight, rw_pose bones[3]) {
    rw_vec3 knee = bones[1].position, ankle = bones[2].position;
    float cosine =
        rw_dot(rw_sub(bones[0].position, knee), rw_sub(ankle, knee)) / (leg->upper * leg->lower);
    if (cosine > 0.0f) {
        float fold = 1.0f - rw_acos(rw_min(cosine, 1.0f)) / (0.5f * RW_PI);
        // Square to the shin. That is along the span for bones of one length, and unlike the span
        // it does not swing round as unequal bones fold flat.
        rw_quat shin = rw_quat_multiply(bones[1].rotation, rw_quat_inverse(leg->from_rest[1]));
        rw_vec3 moved = rw_add_scaled(knee, rw_quat_axes(shin).y,
                                      weight * DOUBLE_KNEE_SHIFT * leg->lower * fold);
        point_bone(&bones[1], ankle, moved, ankle);
    }
}

void rw_ik_solve_leg(const rw_ik_rig *rig, int side, const rw_ik_targets *targets,
                     const rw_ik_options *options, const rw_ground *ground, rw_posture *posture) {
    const rw_ik_limb *leg = &rig->legs[side];
    const rw_ik_target *target = &targets->feet[side], *knee = &targets->knees[side];
    int upper = rw_bone_of(side, RW_UPPER_LEG), foot = rw_bone_of(side, RW_FOOT);
    rw_pose hips = posture->bones[RW_BONE_HIPS];
    rw_pose *bones = &posture->bones[upper];

    rw_pose ankle = target->pose;
    float rotation_weight = rw_ik_rotation_weight(target);
    if (target->weight < 1.0f) {
        rw_pose estimate = rw_ik_estimate_foot(rig, side, posture, options, ground);
        ankle.position = rw_ik_mix(estimate.position, ankle.position, target->weight);
        ankle.rotation = rw_ik_mix_rotations(estimate.rotation, ankle.rotation, rotation_weight);
        rotation_weight += 1.0f - target->weight;
    }

    rw_ik_span span =
        rw_ik_span_to(leg, rw_joint_on(&rig->skeleton, upper, RW_BONE_HIPS, hips), ankle.position,
                      options->leg_struggle, rw_negate(rw_quat_axes(hips.rotation).z));
    rw_vec3 bend = natural_bend(span.axis, hips.rotation, ankle.rotation, rotation_weight);
    rw_ik_bend_limb(leg, span, rw_ik_follow_pole(leg, span, bend, knee), bones);
    if (options->straddle[side] && knee->weight > 0.0f) {
        straddle(leg, knee, ankle.position, bones);
    }
    if (options->double_knees > 0.0f) {
        double_knee(leg, options->double_knees, bones);
    }
    if (rotation_weight < 1.0f) {
        rw_quat level =
            rw_quat_approach(bones[1].rotation, rw_ik_heading(hips.rotation), ANKLE_RANGE);
        ankle.rotation = rw_ik_mix_rotations(level, ankle.rotation, rotation_weight);
    }
    bones[1].rotation = roll_shin(leg, bones[1].rotation, ankle.rotation);
    bones[2].rotation = ankle.rotation;
    bones[3] = rw_make_pose(rw_joint_on(&rig->skeleton, foot + 1, foot, bones[2]), ankle.rotation);
}
