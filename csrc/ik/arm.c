// Shoulders and arms.
#include "ik/elbow.h"
#include "ik/limb.h"

#define MOST_SWING (RW_PI / 3.0f)

// The shoulder starts to help at this fraction of the arm's length.
#define SWING_START 0.7f

// Halvings in the search for an arm's reach. They find it to a few micrometres.
#define REACH_STEPS 17

// A hanging wrist, in arm lengths: forward of the shoulder, outside it and below it.
#define HANG_FORWARD 0.05f
#define HANG_OUTWARD 0.1f
#define HANG_DROP 0.975f

// What an arm is asked for, once weights and parents have been blended in.
typedef struct goal {
    rw_pose wrist;
    float rotation_weight; // 0 for a free hand
    float shoulder_weight; // 0 for an arm that just hangs
} goal;

// Within 0.2% of the rotation by a vector, up to 130 degrees, and with no sine or square root.
static inline rw_quat swing_rotation(rw_vec3 swing) {
    float squared = rw_dot(swing, swing);
    float factor = 0.25f + squared * (1.0f / 192.0f + squared / 7000.0f);
    float tangent_squared = squared * factor * factor; // of a quarter of the angle
    float normal = 1.0f / (1.0f + tangent_squared);
    rw_vec3 part = rw_scale(swing, 2.0f * factor * normal);
    return rw_q4(part.x, part.y, part.z, (1.0f - tangent_squared) * normal);
}

// The most that the shoulder swings for a reach along `direction`, as a rotation vector. Both are
// in the chest's frame. Swinging about the clavicle's own axes allows for one that slopes at rest.
static inline rw_vec3 full_swing(const rw_ik_rig *rig, int side, rw_vec3 direction,
                                 const rw_ik_options *options) {
    const rw_ik_clavicle *clavicle = &rig->clavicles[side];
    float sign = rw_side_sign(side);
    float ahead = rw_dot(direction, clavicle->front), front = rw_ik_saturate(ahead);
    // Swinging forward helps a reach across the chest, but hinders one behind the back.
    float inward = rw_ik_saturate(-sign * direction.y) * rw_ik_saturate(1.0f + 4.0f * ahead);
    float forward = options->shoulder_forward * (front + (1.0f - front) * inward);
    float upward = options->shoulder_upward * rw_ik_saturate(rw_dot(direction, clavicle->up));
    return rw_scale(rw_sub(rw_scale(clavicle->front, upward), rw_scale(clavicle->up, forward)),
                    sign * MOST_SWING * options->shoulders);
}

// The share of a swing that is made for a wrist at `distance` from the resting root.
static inline float effort_for(const rw_ik_rig *rig, int side, float distance) {
    float length = rig->arms[side].length;
    return rw_ik_saturate((distance - SWING_START * length) /
                          ((1.0f - SWING_START) * length + rw_length(rig->clavicles[side].span)));
}

static inline rw_quat partial_swing(const rw_ik_rig *rig, int side, rw_vec3 swing, float distance) {
    return swing_rotation(rw_scale(swing, effort_for(rig, side, distance)));
}

// Whether the arm is long enough for a wrist at `distance` along `direction`, in the chest's frame.
static inline bool spans(const rw_ik_rig *rig, int side, rw_vec3 swing, rw_vec3 direction,
                         float distance) {
    rw_vec3 clavicle = rig->clavicles[side].span;
    rw_vec3 arm = rw_sub(rw_add_scaled(clavicle, direction, distance),
                         rw_rotate(partial_swing(rig, side, swing, distance), clavicle));
    return rw_dot(arm, arm) <= rig->arms[side].length * rig->arms[side].length;
}

// The same in every direction: no swing moves the arm's root further than along its arc.
static bool surely_spans(const rw_ik_rig *rig, int side, float distance,
                         const rw_ik_options *options) {
    float most = MOST_SWING * options->shoulders *
                 (fabsf(options->shoulder_forward) + fabsf(options->shoulder_upward));
    float arc = 1.01f * fabsf(most) * effort_for(rig, side, distance) *
                rw_length(rig->clavicles[side].span);
    return distance + arc < rig->arms[side].length;
}

// The swing grows with the distance, so the reach has no closed form.
static float find_reach(const rw_ik_rig *rig, int side, rw_vec3 swing, rw_vec3 direction) {
    float length = rig->arms[side].length;
    if (rw_dot(swing, swing) == 0.0f) {
        return length;
    }
    float reach = SWING_START * length;
    float step = length + 2.0f * rw_length(rig->clavicles[side].span) - reach;
    for (int i = 0; i < REACH_STEPS; i++) {
        step *= 0.5f;
        reach += spans(rig, side, swing, direction, reach + step) ? step : 0.0f;
    }
    return reach;
}

static rw_pose resting_shoulder(const rw_ik_rig *rig, int side, const rw_posture *posture) {
    rw_pose chest = posture->bones[RW_BONE_UPPER_CHEST];
    return rw_make_pose(
        rw_joint_on(&rig->skeleton, rw_bone_of(side, RW_SHOULDER), RW_BONE_UPPER_CHEST, chest),
        chest.rotation);
}

rw_vec3 rw_ik_arm_root(const rw_ik_rig *rig, int side, const rw_posture *posture) {
    return rw_joint_on(&rig->skeleton, rw_bone_of(side, RW_UPPER_ARM), RW_BONE_UPPER_CHEST,
                       posture->bones[RW_BONE_UPPER_CHEST]);
}

float rw_ik_arm_reach(const rw_ik_rig *rig, int side, rw_vec3 direction,
                      const rw_ik_options *options, const rw_posture *posture) {
    rw_vec3 local = rw_unrotate(posture->bones[RW_BONE_UPPER_CHEST].rotation, direction);
    return find_reach(rig, side, full_swing(rig, side, local, options), local);
}

rw_vec3 rw_ik_reachable_wrist(const rw_ik_rig *rig, int side, rw_vec3 wrist,
                              const rw_ik_options *options, const rw_posture *posture) {
    rw_quat chest = posture->bones[RW_BONE_UPPER_CHEST].rotation;
    rw_vec3 root = rw_ik_arm_root(rig, side, posture), offset = rw_sub(wrist, root);
    float distance = rw_length(offset);
    if (distance >= rig->arms[side].folded && surely_spans(rig, side, distance, options)) {
        return wrist;
    }
    rw_vec3 direction = rw_normalize_or(offset, rw_quat_axes(chest).x);
    if (distance < rig->arms[side].folded) {
        return rw_add_scaled(root, direction, rig->arms[side].folded);
    }
    rw_vec3 local = rw_unrotate(chest, direction), swing = full_swing(rig, side, local, options);
    return spans(rig, side, swing, local, distance)
               ? wrist
               : rw_add_scaled(root, direction, find_reach(rig, side, swing, local));
}

static rw_pose pose_shoulder(const rw_ik_rig *rig, int side, const goal *wanted,
                             const rw_ik_options *options, const rw_posture *posture) {
    rw_pose shoulder = resting_shoulder(rig, side, posture);
    rw_vec3 offset =
        rw_sub(rw_untransform(shoulder, wanted->wrist.position), rig->clavicles[side].span);
    float distance = rw_length(offset);
    if (distance > SWING_START * rig->arms[side].length &&
        wanted->shoulder_weight * options->shoulders > 0.0f) {
        rw_vec3 swing = full_swing(rig, side, rw_scale(offset, 1.0f / distance), options);
        shoulder.rotation = rw_quat_multiply(
            shoulder.rotation,
            partial_swing(rig, side, rw_scale(swing, wanted->shoulder_weight), distance));
    }
    return shoulder;
}

static rw_vec3 natural_bend(const rw_ik_limb *arm, int side, rw_ik_span span, const goal *wanted,
                            rw_quat chest, rw_ik_elbow_model model) {
    rw_ik_reach reach = {.axis = rw_mirror(rw_unrotate(chest, span.axis), side),
                         .extension = span.distance / arm->length,
                         .hand_weight = wanted->rotation_weight};
    if (reach.hand_weight > 0.0f) {
        rw_quat hand = rw_quat_multiply(rw_quat_inverse(chest), wanted->wrist.rotation);
        rw_axes axes = rw_quat_axes(hand);
        reach.fingers = rw_mirror(rw_rotate(hand, arm->lower_axis), side);
        reach.thumb = rw_mirror(axes.x, side);
        reach.palm = rw_mirror(rw_negate(axes.z), side);
    }
    rw_vec3 bend = rw_mirror(rw_ik_elbow_direction(&reach, model), side);
    return rw_ik_across(rw_rotate(chest, bend), span.axis);
}

static void pose_arm(const rw_ik_rig *rig, int side, const goal *wanted, const rw_ik_target *elbow,
                     const rw_ik_options *options, const rw_posture *posture,
                     rw_pose bones[RW_IK_ARM_BONES]) {
    const rw_ik_limb *arm = &rig->arms[side];
    rw_quat chest = posture->bones[RW_BONE_UPPER_CHEST].rotation;
    rw_pose shoulder = pose_shoulder(rig, side, wanted, options, posture);
    rw_ik_span span =
        rw_ik_span_to(arm, rw_transform(shoulder, rig->clavicles[side].span),
                      wanted->wrist.position, options->arm_struggle, rw_quat_axes(chest).x);
    rw_vec3 bend = natural_bend(arm, side, span, wanted, chest, options->elbow_model);
    bones[RW_SHOULDER] = shoulder;
    rw_ik_bend_limb(arm, span, rw_ik_follow_pole(arm, span, bend, elbow), &bones[RW_UPPER_ARM]);
    if (wanted->rotation_weight > 0.0f) {
        // A wrist only bends: it is the forearm that rolls.
        rw_quat forearm = bones[RW_LOWER_ARM].rotation;
        rw_quat hand =
            rw_ik_mix_rotations(forearm, wanted->wrist.rotation, wanted->rotation_weight);
        rw_quat roll =
            rw_ik_twist(rw_quat_multiply(rw_quat_inverse(forearm), hand), arm->lower_axis);
        bones[RW_LOWER_ARM].rotation = rw_quat_multiply(forearm, roll);
        bones[RW_HAND].rotation = hand;
    }
}

void rw_ik_try_arm(const rw_ik_rig *rig, int side, rw_pose wrist, const rw_ik_target *elbow,
                   const rw_ik_options *options, const rw_posture *posture,
                   rw_pose arm[RW_IK_ARM_BONES]) {
    rw_ik_target target = rw_ik_at(wrist);
    goal wanted = {wrist, rw_ik_rotation_weight(&target), 1.0f};
    pose_arm(rig, side, &wanted, elbow, options, posture, arm);
}

static rw_vec3 hanging_wrist(const rw_ik_rig *rig, int side, const rw_posture *posture) {
    rw_vec3 aside = rw_rotate(posture->bones[RW_BONE_UPPER_CHEST].rotation,
                              rw_v3(HANG_FORWARD, HANG_OUTWARD * rw_side_sign(side), 0));
    return rw_add_scaled(rw_ik_arm_root(rig, side, posture), rw_v3(aside.x, aside.y, -HANG_DROP),
                         rig->arms[side].length);
}

static void draw_towards(goal *wanted, const rw_ik_target *target) {
    float kept = 1.0f - target->weight, added = rw_ik_rotation_weight(target);
    wanted->wrist.position =
        rw_ik_mix(wanted->wrist.position, target->pose.position, target->weight);
    wanted->shoulder_weight = kept * wanted->shoulder_weight + target->weight;
    if (added > 0.0f) {
        wanted->rotation_weight = kept * wanted->rotation_weight + added;
        wanted->wrist.rotation = rw_ik_mix_rotations(wanted->wrist.rotation, target->pose.rotation,
                                                     added / wanted->rotation_weight);
    }
}

void rw_ik_solve_arm(const rw_ik_rig *rig, int side, const rw_ik_targets *targets,
                     const rw_ik_options *options, rw_posture *posture) {
    goal wanted = {0};
    if (targets->hands[side].weight < 1.0f) {
        wanted.wrist.position = hanging_wrist(rig, side, posture);
    }
    draw_towards(&wanted, &targets->hands[side]);
    const rw_ik_hand_parent *parent = &options->hand_parents[side];
    if (parent->weight > 0.0f) {
        rw_pose offset = {rw_scale(parent->offset.position, rig->scale), parent->offset.rotation};
        rw_ik_target held = {rw_compose(posture->bones[parent->bone], offset), parent->weight};
        draw_towards(&wanted, &held);
    }
    pose_arm(rig, side, &wanted, &targets->elbows[side], options, posture,
             &posture->bones[rw_bone_of(side, RW_SHOULDER)]);
}
