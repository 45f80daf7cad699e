#include "replicant/goals.h"

#include "ik/playback.h"
#include "ik/turns.h"
#include "replicant/handle.h"
#include "replicant/legs.h"
#include "replicant/rest.h"
#include "replicant/stance.h"
#include "replicant/trunk_goals.h"

// The chest joins in a turn of the head beyond this, in radians.
#define EASY_GLANCE 0.7f

static int bone_of(int limb) {
    static const int trunk[] = {[RW_LIMB_HEAD] = RW_BONE_HEAD,
                                [RW_LIMB_HIPS] = RW_BONE_HIPS,
                                [RW_LIMB_CHEST] = RW_BONE_CHEST};
    static const int paired[] = {RW_LOWER_ARM, RW_LOWER_LEG, RW_FOOT};
    int place = limb - RW_LIMB_LEFT_ELBOW;
    if (place >= 0) {
        return rw_bone_of(place % RW_SIDE_COUNT, paired[place / RW_SIDE_COUNT]);
    }
    return rw_hand_side(limb) >= 0 ? rw_bone_of(rw_hand_side(limb), RW_HAND) : trunk[limb];
}

// An arm that the person cannot use rests, whatever it is told.
static int mode_of(const rw_replicant *replicant, const rw_control *control, int limb) {
    bool is_elbow = limb == RW_LIMB_LEFT_ELBOW || limb == RW_LIMB_RIGHT_ELBOW;
    int side = is_elbow ? limb - RW_LIMB_LEFT_ELBOW : rw_hand_side(limb);
    return side < 0 || rw_can_use_arm(replicant, side) ? control->limb_modes[limb] : RW_LIMB_REST;
}

// `replaced` is the side whose target is `wrist` instead of the record's, or -1.
static rw_stance wanted_stance(const rw_replicant *replicant, const rw_control *control,
                               int replaced, const rw_vec3 *wrist) {
    rw_vec3 points[RW_SIDE_COUNT];
    const rw_vec3 *wrists[RW_SIDE_COUNT] = {NULL, NULL};
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        int limb = rw_hand_limb(side);
        bool has_target = mode_of(replicant, control, limb) == RW_LIMB_TARGET;
        const rw_vec3 *recorded = has_target ? &control->limb_targets[limb].position : NULL;
        const rw_vec3 *target = side == replaced ? wrist : recorded;
        if (target != NULL) {
            rw_vec3 needed =
                side != replaced ? rw_further_of_handle(replicant, side, *target) : *target;
            points[side] = rw_within_ability(replicant, side, needed);
            wrists[side] = &points[side];
        }
    }
    rw_stance stance = rw_stance_for(replicant, wrists);
    if (control->limb_modes[RW_LIMB_HEAD] == RW_LIMB_ORIENT) {
        float turn = rw_quat_heading(
            rw_ik_heading(rw_quat_normalize(control->limb_targets[RW_LIMB_HEAD].rotation)));
        stance.twist += 0.5f * rw_clamp(turn - rw_clamp(turn, -EASY_GLANCE, EASY_GLANCE), -1, 1);
    }
    return stance;
}

rw_stance rw_expected_trunk(const rw_replicant *replicant, int side, const rw_vec3 *wrist,
                            rw_posture *trunk) {
    // The live record may hold anything until a step has checked it.
    rw_error ignored;
    bool is_valid = rw_replicant_check_control(replicant, replicant->control, &ignored);
    const rw_control *control = is_valid ? replicant->control : &replicant->command;
    if (rw_is_trunk_driven(control)) {
        *trunk = replicant->posture;
        return replicant->poise.stance;
    }
    rw_stance stance = wanted_stance(replicant, control, side, wrist);
    rw_stance_pose(replicant, stance, trunk);
    return stance;
}

// The limb whose mode decides whether a bone follows the clip.
static int leader_of(int bone) {
    if (bone < RW_BONE_FIRST_SIDED) {
        return bone == RW_BONE_HIPS  ? RW_LIMB_HIPS
               : bone < RW_BONE_NECK ? RW_LIMB_CHEST
                                     : RW_LIMB_HEAD;
    }
    int side = (bone - RW_BONE_FIRST_SIDED) / RW_SIDE_BONE_COUNT;
    return bone <= rw_bone_of(side, RW_HAND) ? rw_hand_limb(side) : RW_LIMB_LEFT_FOOT + side;
}

// Completes a trunk with resting limbs, and turns each bone towards the clip's. Blending joints
// rather than hands and feet moves the limbs along arcs, and not through the body.
static void blend_clip(const rw_replicant *replicant, const rw_control *control,
                       rw_posture *posture) {
    const rw_skeleton *skeleton = &replicant->physique.skeleton;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_pose wrist = rw_hand_rest(replicant, posture, side);
        rw_ik_try_arm(&replicant->physique.rig, side, wrist, NULL, &replicant->physique.ik, posture,
                      &posture->bones[rw_bone_of(side, RW_SHOULDER)]);
        rw_solve_leg(replicant, side, (rw_ik_target){0}, (rw_ik_target){0}, posture);
    }
    float weights[RW_BONE_COUNT];
    for (int bone = 0; bone < RW_BONE_COUNT; bone++) {
        bool follows = mode_of(replicant, control, leader_of(bone)) == RW_LIMB_CLIP;
        weights[bone] = follows ? control->clip_weight : 0.0f;
    }
    weights[RW_BONE_HIPS] = rw_has_wheels(replicant) ? 0.0f : weights[RW_BONE_HIPS];
    rw_posture played;
    rw_playback_sample(replicant->scene->clips[control->clip - 1], skeleton, control->clip_phase,
                       &played);
    rw_posture_blend(skeleton, posture, &played, weights, posture);
}

static rw_ik_target limb_goal(const rw_replicant *replicant, const rw_control *control, int limb,
                              const rw_posture *posture) {
    rw_pose pose = {0};
    int side = rw_hand_side(limb), mode = mode_of(replicant, control, limb);
    if (mode == RW_LIMB_REST || (mode == RW_LIMB_CLIP && control->clip_weight == 0.0f)) {
        return (rw_ik_target){pose, 0.0f};
    }
    if (mode == RW_LIMB_CLIP) {
        pose = posture->bones[bone_of(limb)];
    } else if (limb >= RW_LIMB_LEFT_FOOT) {
        pose = rw_ankle_rest(replicant, limb - RW_LIMB_LEFT_FOOT);
    } else if (side >= 0 && mode == RW_LIMB_ORIENT) {
        pose = rw_hand_rest(replicant, &replicant->posture, side);
    }
    pose = rw_overridden(control, limb, pose);
    if (side >= 0 && mode != RW_LIMB_ORIENT) {
        pose.position = rw_within_ability(replicant, side, pose.position);
    }
    return (rw_ik_target){pose, mode == RW_LIMB_CLIP ? control->clip_weight : 1.0f};
}

static bool is_trunk_limb(int limb) {
    return limb == RW_LIMB_HEAD || limb == RW_LIMB_HIPS || limb == RW_LIMB_CHEST;
}

void rw_goals_update(rw_replicant *replicant, const rw_control *control, rw_goals *goals) {
    rw_poise *poise = &replicant->poise;
    float dt = replicant->scene->dt;
    rw_stance wanted =
        rw_is_trunk_driven(control) ? (rw_stance){0} : wanted_stance(replicant, control, -1, NULL);
    poise->stance_lags = rw_stance_time(poise->stance, wanted) > 2.0f * dt;
    poise->stance = rw_stance_approach(poise->stance, wanted, dt);
    rw_posture posture;
    rw_stance_pose(replicant, poise->stance, &posture);
    if (control->clip != 0) {
        blend_clip(replicant, control, &posture);
    }
    rw_set_trunk_goals(replicant, control, &posture, goals);
    for (int limb = 0; limb < RW_LIMB_COUNT; limb++) {
        if (!is_trunk_limb(limb)) {
            goals->limbs[limb] = limb_goal(replicant, control, limb, &posture);
        }
    }
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        goals->shrugs[side] = rw_no_shrug();
        if (mode_of(replicant, control, rw_hand_limb(side)) == RW_LIMB_CLIP) {
            // From the chest, since the solver turns the upper chest with that.
            rw_pose turned = rw_relative(posture.bones[RW_BONE_CHEST],
                                         posture.bones[rw_bone_of(side, RW_SHOULDER)]);
            goals->shrugs[side] = (rw_shrug){turned.rotation, 1.0f};
        }
    }
    goals->upright = !rw_is_trunk_driven(control) &&
                     control->limb_modes[RW_LIMB_HEAD] != RW_LIMB_CLIP &&
                     rw_stance_is_upright(poise->stance);
}

void rw_goals_at_rest(const rw_replicant *replicant, rw_goals *goals) {
    rw_posture posture;
    rw_stance_pose(replicant, (rw_stance){0}, &posture);
    *goals = (rw_goals){.shrugs = {rw_no_shrug(), rw_no_shrug()}, .upright = true};
    for (int limb = 0; limb < RW_LIMB_COUNT; limb++) {
        if (is_trunk_limb(limb)) {
            goals->limbs[limb].pose = posture.bones[bone_of(limb)];
        }
    }
}
