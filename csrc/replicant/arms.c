#include "replicant/arms.h"

#include "ik/smoothing.h"
#include "ik/turns.h"

// The solver rests a shoulder on the chest. For one that a clip has turned, it is given the chest
// that would rest it so. Returns the options to go with that.
static rw_ik_options shrugged_chest(const rw_replicant *replicant, const rw_posture *trunk,
                                    int side, rw_posture *shrugged) {
    rw_pose chest = trunk->bones[RW_BONE_UPPER_CHEST];
    rw_quat shrug = replicant->poise.shrugs[side].rotation;
    if (shrug.w != 1.0f) {
        const rw_skeleton *skeleton = &replicant->physique.skeleton;
        int shoulder = rw_bone_of(side, RW_SHOULDER);
        rw_pose turned = {rw_joint_on(skeleton, shoulder, RW_BONE_UPPER_CHEST, chest),
                          rw_quat_multiply(chest.rotation, shrug)};
        chest = rw_make_pose(rw_joint_on(skeleton, RW_BONE_UPPER_CHEST, shoulder, turned),
                             turned.rotation);
    }
    shrugged->bones[RW_BONE_UPPER_CHEST] = chest;
    rw_ik_options options = replicant->physique.ik;
    options.shoulders *= 1.0f - replicant->poise.shrugs[side].weight;
    return options;
}

// With a hand down by the wheel, a rider's elbow points straight back, and so stays within the
// width of the chair.
static rw_ik_target elbow_by_wheel(const rw_replicant *replicant, rw_vec3 root, rw_vec3 wrist) {
    const rw_physique *physique = &replicant->physique;
    float top = 2.0f * physique->def.chair.wheel_radius, outside = 0.5f * physique->def.chair.width;
    float weight = rw_ease(wrist.z, top + 0.25f, top + 0.08f) *
                   rw_ease(fabsf(fabsf(wrist.y) - outside), 0.25f, 0.08f) *
                   rw_ease(wrist.x, 0.55f, 0.35f);
    rw_vec3 behind = rw_add(rw_lerp(root, wrist, 0.6f), rw_v3(-0.3f, 0, -0.03f));
    return (rw_ik_target){rw_pose_at(behind), weight};
}

void rw_solve_arm(const rw_replicant *replicant, const rw_posture *trunk, int side, rw_pose wrist,
                  const rw_ik_target *elbow, rw_pose arm[RW_IK_ARM_BONES]) {
    const rw_physique *physique = &replicant->physique;
    rw_posture shrugged;
    rw_ik_options options = shrugged_chest(replicant, trunk, side, &shrugged);
    rw_ik_target pole = elbow != NULL ? *elbow : (rw_ik_target){0};
    if (rw_has_wheels(replicant) && pole.weight < 1.0f) {
        rw_ik_target tucked =
            elbow_by_wheel(replicant, rw_ik_arm_root(&physique->rig, side, trunk), wrist.position);
        tucked.weight *= 1.0f - pole.weight;
        if (tucked.weight > 0.0f) {
            pole.weight += tucked.weight;
            pole.pose.position =
                rw_ik_mix(pole.pose.position, tucked.pose.position, tucked.weight / pole.weight);
        }
    }
    rw_ik_try_arm(&physique->rig, side, wrist, &pole, &options, &shrugged, arm);
}

rw_vec3 rw_within_arms_reach(const rw_replicant *replicant, const rw_posture *trunk, int side,
                             rw_vec3 wrist) {
    if (replicant->poise.shrugs[side].weight == 0.0f &&
        replicant->poise.shrugs[side].rotation.w == 1.0f) {
        return rw_ik_reachable_wrist(&replicant->physique.rig, side, wrist, &replicant->physique.ik,
                                     trunk);
    }
    rw_posture shrugged;
    rw_ik_options options = shrugged_chest(replicant, trunk, side, &shrugged);
    return rw_ik_reachable_wrist(&replicant->physique.rig, side, wrist, &options, &shrugged);
}

rw_quat rw_hand_free_rotation(const rw_replicant *replicant, const rw_posture *trunk, int side,
                              rw_vec3 wrist) {
    if (replicant->grips[side].load != NULL) {
        return rw_wrist(replicant, side).rotation;
    }
    rw_pose arm[RW_IK_ARM_BONES];
    rw_solve_arm(replicant, trunk, side, rw_make_pose(wrist, (rw_quat){0}),
                 &replicant->poise.elbows[side], arm);
    return arm[RW_HAND].rotation;
}

rw_quat rw_hand_pointing(int side, float heading, float pitch) {
    float sign = rw_side_sign(side);
    rw_sine_cosine turn = rw_sin_cos(heading), dip = rw_sin_cos(pitch);
    rw_vec3 fingers = {dip.cosine * turn.cosine, dip.cosine * turn.sine, -dip.sine};
    rw_vec3 along = rw_scale(fingers, sign), back = {-sign * turn.sine, sign * turn.cosine, 0};
    return rw_quat_from_axes((rw_axes){rw_cross(along, back), along, back});
}

rw_quat rw_hand_swung_to(int side, rw_quat hand, float heading) {
    rw_quat wanted = rw_hand_pointing(side, heading, 0.6f);
    rw_quat swing = rw_ik_heading(rw_quat_multiply(wanted, rw_quat_inverse(hand)));
    return rw_quat_normalize(rw_quat_multiply(swing, hand));
}
