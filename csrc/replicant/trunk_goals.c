#include "replicant/trunk_goals.h"

#include "ik/turns.h"

// How far the head turns from the chest, the chest from the hips, and a rider's hips on the seat.
#define NECK_RANGE 1.4f
#define WAIST_RANGE 1.2f
#define SEAT_RANGE 0.7f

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

bool rw_is_trunk_driven(const rw_control *control) {
    const int32_t *modes = control->limb_modes;
    return modes[RW_LIMB_HEAD] == RW_LIMB_TARGET || modes[RW_LIMB_HIPS] != RW_LIMB_REST ||
           modes[RW_LIMB_CHEST] != RW_LIMB_REST;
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
    hips.position =
        near_base(hips.position, HIPS_RANGE * physique->scale, LOWEST_HIPS * physique->sizes.leg,
                  replicant->gait.hips_height + rise);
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

void rw_set_trunk_goals(rw_replicant *replicant, const rw_control *control,
                        const rw_posture *posture, rw_goals *goals) {
    const int32_t *modes = control->limb_modes;
    const rw_pose *bones = posture->bones;
    rw_pose hips = bones[RW_BONE_HIPS], chest = bones[RW_BONE_CHEST], head = bones[RW_BONE_HEAD];
    if (rw_is_trunk_driven(control)) {
        hips = possible_hips(replicant, rw_overridden(control, RW_LIMB_HIPS, hips),
                             HIGHEST_JUMP * replicant->physique.scale);
        chest =
            rw_overridden(control, RW_LIMB_CHEST, rw_pose_moved(chest, bones[RW_BONE_HIPS], hips));
        chest.rotation = rw_quat_approach(hips.rotation, chest.rotation, WAIST_RANGE);
        head = rw_pose_moved(head, bones[RW_BONE_CHEST], chest);
    }
    rw_ik_targets trunk = {.head = rw_ik_at(rw_overridden(control, RW_LIMB_HEAD, head)),
                           .hips = rw_ik_at(hips),
                           .chest = rw_ik_at(chest)};
    if (modes[RW_LIMB_HEAD] == RW_LIMB_TARGET || modes[RW_LIMB_CHEST] == RW_LIMB_TARGET) {
        settle_under_head(replicant, control, &trunk);
    } else {
        rw_trunk_reset(&replicant->poise.tracker);
        if (rw_has_wheels(replicant) && rw_is_trunk_driven(control)) {
            trunk.head.pose.position = possible_head(replicant, trunk.head.pose.position);
        }
    }
    if (modes[RW_LIMB_HEAD] != RW_LIMB_REST) {
        trunk.head.pose.rotation =
            rw_quat_approach(trunk.chest.pose.rotation, trunk.head.pose.rotation, NECK_RANGE);
    }
    bool follows_clip = control->clip != 0 && modes[RW_LIMB_HEAD] != RW_LIMB_TARGET;
    float haste = !rw_is_trunk_driven(control) ? 0.0f : follows_clip ? control->clip_weight : 1.0f;
    goals->limbs[RW_LIMB_HEAD] = (rw_ik_target){trunk.head.pose, haste};
    goals->limbs[RW_LIMB_HIPS] = (rw_ik_target){trunk.hips.pose, haste};
    goals->limbs[RW_LIMB_CHEST] = (rw_ik_target){trunk.chest.pose, haste};
}
