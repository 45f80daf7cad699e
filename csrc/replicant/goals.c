#include "replicant/goals.h"

#include "ik/playback.h"
#include "ik/turns.h"
#include "replicant/arms.h"
#include "replicant/gait.h"
#include "replicant/legs.h"
#include "replicant/rest.h"
#include "replicant/stance.h"

// How far the head turns from the chest, the chest from the hips, and a rider's hips on the seat.
#define NECK_RANGE 1.4f
#define WAIST_RANGE 1.2f
#define SEAT_RANGE 0.7f

// The chest joins in a turn of the head beyond this, in radians.
#define EASY_GLANCE 0.7f

// A walker's, at the reference height: how far the hips and the head go from over the base, and
// how low and how far above standing the hips go.
#define HIPS_RANGE 0.4f
#define HEAD_RANGE 0.8f
#define LOWEST_HIPS 0.12f
#define HIGHEST_JUMP 0.6f

// The sines of a rider's furthest leans.
#define SEATED_FORWARD 0.85f
#define SEATED_BACK 0.05f
#define SEATED_SIDEWAYS 0.5f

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

// Whether the trunk is placed by something other than the stance.
static bool is_trunk_driven(const rw_control *control) {
    const int32_t *modes = control->limb_modes;
    return modes[RW_LIMB_HEAD] == RW_LIMB_TARGET || modes[RW_LIMB_HIPS] != RW_LIMB_REST ||
           modes[RW_LIMB_CHEST] != RW_LIMB_REST;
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
            points[side] = rw_within_ability(replicant, side, *target);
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
    if (is_trunk_driven(control)) {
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

// `pose`, with whatever the record gives in its place.
static rw_pose overridden(const rw_control *control, int limb, rw_pose pose) {
    int mode = control->limb_modes[limb];
    rw_pose target = control->limb_targets[limb];
    if (mode == RW_LIMB_TARGET) {
        pose.position = target.position;
    }
    if ((mode == RW_LIMB_TARGET || mode == RW_LIMB_ORIENT) &&
        rw_rotation_is_given(target.rotation)) {
        pose.rotation = rw_quat_normalize(target.rotation);
    }
    return pose;
}

static rw_vec3 near_base(rw_vec3 point, float radius, float lowest, float highest) {
    rw_vec3 level = rw_limit_length(rw_horizontal(point), radius);
    return rw_v3(level.x, level.y, rw_clamp(point.z, lowest, highest));
}

static rw_pose possible_hips(const rw_replicant *replicant, rw_pose hips, float rise) {
    const rw_physique *physique = &replicant->physique;
    if (rw_has_wheels(replicant)) {
        return rw_make_pose(physique->seated_hips,
                            rw_quat_approach(rw_quat_identity(), hips.rotation, SEAT_RANGE));
    }
    hips.position = near_base(hips.position, HIPS_RANGE * physique->scale,
                              LOWEST_HIPS * physique->scale, replicant->gait.hips_height + rise);
    return hips;
}

static rw_vec3 possible_head(const rw_replicant *replicant, rw_vec3 head) {
    const rw_physique *physique = &replicant->physique;
    float length = physique->rig.trunk_length, scale = physique->scale;
    if (!rw_has_wheels(replicant)) {
        return near_base(head, HEAD_RANGE * scale, 2.0f * LOWEST_HIPS * scale,
                         physique->def.height + HIGHEST_JUMP * scale);
    }
    rw_vec3 span = rw_sub(head, physique->seated_hips);
    float distance = rw_clamp(rw_length(span), 0.8f * length, length);
    rw_vec3 way = rw_normalize_or(span, rw_unit_axis(2));
    rw_vec3 lean = rw_limit_length(
        rw_v3(rw_max(way.x, -SEATED_BACK) / SEATED_FORWARD, way.y / SEATED_SIDEWAYS, 0.0f), 1.0f);
    way = rw_v3(lean.x * SEATED_FORWARD, lean.y * SEATED_SIDEWAYS, 0.0f);
    way.z = sqrtf(1.0f - rw_dot(way, way));
    return rw_add_scaled(physique->seated_hips, way, distance);
}

static rw_pose carried(rw_pose from, rw_pose to, rw_pose pose) {
    return rw_compose(to, rw_relative(from, pose));
}

static rw_ik_target hand_target(const rw_control *control, int side) {
    int limb = rw_hand_limb(side);
    if (control->limb_modes[limb] != RW_LIMB_TARGET) {
        return (rw_ik_target){0};
    }
    rw_pose target = control->limb_targets[limb];
    return rw_ik_at(rw_rotation_is_given(target.rotation) ? rw_pose_normalize(target) : target);
}

// A head that leads brings the hips and chest with it, as the tracker estimates them. A rider's
// head also leaves its target, to lean towards a hand's that is out of reach.
static void follow_head(rw_replicant *replicant, const rw_control *control, rw_ik_targets *trunk) {
    const rw_physique *physique = &replicant->physique;
    rw_pose seat = rw_pose_at(physique->seated_hips);
    rw_trunk_input input = {trunk->head.pose,
                            {hand_target(control, RW_LEFT), hand_target(control, RW_RIGHT)},
                            0.0f,
                            rw_has_wheels(replicant) ? &seat : NULL};
    rw_trunk_update(&replicant->poise.tracker, &physique->rig, &input, replicant->scene->dt);
    rw_ik_targets estimate = *trunk;
    rw_trunk_set_targets(&replicant->poise.tracker, &estimate);
    estimate.head.pose.position = possible_head(replicant, estimate.head.pose.position);
    if (control->limb_modes[RW_LIMB_CHEST] != RW_LIMB_REST) {
        estimate.chest = trunk->chest;
    }
    // The base decides which way a walker faces, and the feet stand under it.
    if (control->limb_modes[RW_LIMB_HIPS] == RW_LIMB_ORIENT) {
        estimate.hips.pose.rotation = trunk->hips.pose.rotation;
    } else if (rw_rotation_is_given(estimate.hips.pose.rotation)) {
        rw_quat facing = rw_ik_heading(estimate.hips.pose.rotation);
        rw_quat back = rw_quat_multiply(rw_quat_approach(rw_quat_identity(), facing, SEAT_RANGE),
                                        rw_quat_inverse(facing));
        estimate.hips.pose.rotation = rw_quat_multiply(back, estimate.hips.pose.rotation);
    }
    *trunk = estimate;
}

// Moves estimated hips along the spine's lowest bone, so that it ends at the chest's target.
static void hang_hips(const rw_skeleton *skeleton, rw_ik_targets *trunk) {
    rw_vec3 base = rw_joint_on(skeleton, RW_BONE_SPINE, RW_BONE_HIPS, trunk->hips.pose);
    rw_vec3 span = rw_sub(trunk->chest.pose.position, base);
    float excess = rw_length(span) - rw_bone_length(skeleton, RW_BONE_SPINE);
    trunk->hips.pose.position =
        rw_add_scaled(trunk->hips.pose.position, rw_normalize_or(span, rw_unit_axis(2)), excess);
}

// Solves for the head first, to find hips and a chest that let it be met.
static void settle_under_head(rw_replicant *replicant, const rw_control *control,
                              rw_ik_targets *trunk) {
    const int32_t *modes = control->limb_modes;
    bool has_hips = modes[RW_LIMB_HIPS] == RW_LIMB_TARGET || modes[RW_LIMB_HIPS] == RW_LIMB_CLIP;
    trunk->head.pose.position = possible_head(replicant, trunk->head.pose.position);
    if (!has_hips) {
        follow_head(replicant, control, trunk);
    } else if (modes[RW_LIMB_CHEST] == RW_LIMB_REST) {
        trunk->chest.weight = 0.0f;
    }
    bool hangs = !has_hips && !rw_has_wheels(replicant) && modes[RW_LIMB_CHEST] == RW_LIMB_TARGET;
    if (hangs) {
        hang_hips(&replicant->physique.skeleton, trunk);
    }
    rw_ik_options options = replicant->physique.ik;
    options.hips_priority = has_hips || hangs || rw_has_wheels(replicant) ? 1.0f : 0.0f;
    options.chest_follows_head = 0.3f;
    rw_posture solved;
    rw_ik_solve_trunk(&replicant->physique.rig, trunk, &options, NULL, &solved);
    if (!has_hips) {
        trunk->hips = rw_ik_at(possible_hips(replicant, solved.bones[RW_BONE_HIPS], 0.0f));
    }
    trunk->chest = rw_ik_at(solved.bones[RW_BONE_CHEST]);
}

// Each target moves its own bone, and carries those above it along.
static void set_trunk_goals(rw_replicant *replicant, const rw_control *control,
                            const rw_posture *posture, rw_goals *goals) {
    const int32_t *modes = control->limb_modes;
    const rw_pose *bones = posture->bones;
    rw_pose hips = bones[RW_BONE_HIPS], chest = bones[RW_BONE_CHEST], head = bones[RW_BONE_HEAD];
    if (is_trunk_driven(control)) {
        hips = possible_hips(replicant, overridden(control, RW_LIMB_HIPS, hips),
                             HIGHEST_JUMP * replicant->physique.scale);
        chest = overridden(control, RW_LIMB_CHEST, carried(bones[RW_BONE_HIPS], hips, chest));
        chest.rotation = rw_quat_approach(hips.rotation, chest.rotation, WAIST_RANGE);
        head = carried(bones[RW_BONE_CHEST], chest, head);
    }
    rw_ik_targets trunk = {.head = rw_ik_at(overridden(control, RW_LIMB_HEAD, head)),
                           .hips = rw_ik_at(hips),
                           .chest = rw_ik_at(chest)};
    if (modes[RW_LIMB_HEAD] == RW_LIMB_TARGET || modes[RW_LIMB_CHEST] == RW_LIMB_TARGET) {
        settle_under_head(replicant, control, &trunk);
    } else {
        rw_trunk_reset(&replicant->poise.tracker);
        if (rw_has_wheels(replicant) && is_trunk_driven(control)) {
            trunk.head.pose.position = possible_head(replicant, trunk.head.pose.position);
        }
    }
    if (modes[RW_LIMB_HEAD] != RW_LIMB_REST) {
        trunk.head.pose.rotation =
            rw_quat_approach(trunk.chest.pose.rotation, trunk.head.pose.rotation, NECK_RANGE);
    }
    bool follows_clip = control->clip != 0 && modes[RW_LIMB_HEAD] != RW_LIMB_TARGET;
    float haste = !is_trunk_driven(control) ? 0.0f : follows_clip ? control->clip_weight : 1.0f;
    goals->limbs[RW_LIMB_HEAD] = (rw_ik_target){trunk.head.pose, haste};
    goals->limbs[RW_LIMB_HIPS] = (rw_ik_target){trunk.hips.pose, haste};
    goals->limbs[RW_LIMB_CHEST] = (rw_ik_target){trunk.chest.pose, haste};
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
    pose = overridden(control, limb, pose);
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
        is_trunk_driven(control) ? (rw_stance){0} : wanted_stance(replicant, control, -1, NULL);
    poise->stance_lags = rw_stance_time(poise->stance, wanted) > 2.0f * dt;
    poise->stance = rw_stance_approach(poise->stance, wanted, dt);
    rw_posture posture;
    rw_stance_pose(replicant, poise->stance, &posture);
    if (control->clip != 0) {
        blend_clip(replicant, control, &posture);
    }
    set_trunk_goals(replicant, control, &posture, goals);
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
    goals->upright = !is_trunk_driven(control) &&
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
