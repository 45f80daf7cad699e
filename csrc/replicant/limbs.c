#include "replicant/limbs.h"

#include <string.h>

#include "ik/two_bone.h"
#include "replicant/gait.h"
#include "replicant/stops.h"

// Top speeds, in metres and radians a second. A jump in a target becomes a quick move.
#define HAND_SPEED 8.0f
#define HAND_TURN_RATE 20.0f
#define RESTING_SPEED 1.5f
#define HEAD_SPEED 2.0f
#define HEAD_TURN_RATE 8.0f

// Stops allow only for straight moves, so a turning load's far end goes no further in a step.
#define LOAD_SWING 0.015f

// An overlap no deeper than this is left to be backed out of in the next step.
#define SHALLOW 0.001f

#define NECK_RANGE 1.4f
#define MOST_LEAN 0.75f      // a sine
#define DEEPEST_CROUCH 0.45f // of the hips' height

static rw_vec3 resting_hips(const rw_replicant *replicant) {
    return rw_has_wheels(replicant) ? replicant->physique.seated_hips
                                    : rw_v3(0, 0, replicant->gait.hips_height);
}

static float trunk_length(const rw_replicant *replicant) {
    const rw_vec3 *joints = replicant->physique.skeleton.joints;
    return rw_distance(joints[RW_BONE_HEAD], joints[RW_BONE_HIPS]);
}

static rw_vec3 head_above(const rw_replicant *replicant, rw_pose hips) {
    return rw_transform(hips, rw_v3(0, 0, trunk_length(replicant)));
}

// The hips that bring the head nearest to `head`: the trunk leans, and a walker crouches.
static rw_pose hips_under(const rw_replicant *replicant, rw_vec3 head) {
    rw_vec3 hips = resting_hips(replicant);
    float length = trunk_length(replicant);
    rw_vec3 lean = rw_scale(rw_horizontal(rw_sub(head, hips)), 1.0f / length);
    lean.x = rw_max(lean.x, rw_has_wheels(replicant) ? 0.0f : -0.25f);
    lean = rw_limit_length(lean, MOST_LEAN);
    lean.z = sqrtf(1.0f - rw_dot(lean, lean));
    if (!rw_has_wheels(replicant)) {
        hips.z = rw_clamp(head.z - length * lean.z, DEEPEST_CROUCH * hips.z, hips.z);
    }
    return rw_make_pose(hips, rw_quat_between(rw_unit_axis(2), lean));
}

// The nearest place that the body can put the head or a wrist.
static rw_vec3 within_reach(const rw_replicant *replicant, int limb, rw_vec3 position) {
    return limb == RW_LIMB_HEAD
               ? head_above(replicant, hips_under(replicant, position))
               : rw_two_bone_reach(&replicant->physique.skeleton, &replicant->posture,
                                   limb - RW_LIMB_LEFT_HAND, position);
}

// Slides `pose` by `move`. Returns false if nothing was near enough to matter.
static bool slide(const rw_replicant *replicant, int limb, rw_pose *pose, rw_vec3 move) {
    rw_quat axes = replicant->base.rotation;
    rw_stops stops;
    rw_stops_clear(&stops);
    rw_gather_limb_stops(replicant, limb, rw_compose(replicant->base, *pose), rw_length(move),
                         &stops);
    if (stops.count > 0) {
        move = rw_unrotate(axes, rw_stops_slide(&stops, rw_rotate(axes, move)));
    }
    rw_vec3 slid = rw_add(pose->position, move);
    pose->position = within_reach(replicant, limb, slid);
    return stops.count > 0 || rw_distance(slid, pose->position) > rw_length(move);
}

// Turns, then slides, which also backs out of whatever the turn ran into. If that leaves it any
// deeper in something, it tries without the turn. Returns false if that fails too, and stays put.
static bool move_effector(rw_replicant *replicant, int limb, rw_pose goal, float distance,
                          float angle) {
    rw_effector *effector = &replicant->effectors[limb];
    rw_pose from = effector->pose;
    effector->wanted = rw_limit_length(rw_sub(goal.position, from.position), distance);
    for (int attempt = 0; attempt < 2; attempt++) {
        rw_pose to = from;
        if (attempt == 0) {
            to.rotation = rw_quat_approach(from.rotation, goal.rotation, angle);
        }
        if (!slide(replicant, limb, &to, effector->wanted) ||
            !rw_deepens(rw_limb_overlap(replicant, limb, from),
                        rw_limb_overlap(replicant, limb, to), SHALLOW)) {
            effector->pose = to;
            return true;
        }
    }
    return false;
}

static void tuck(rw_effector *effector, rw_pose rest) {
    *effector = (rw_effector){.pose = rest, .tucked = true};
}

static void move_head(rw_replicant *replicant, const rw_control *control) {
    rw_effector *head = &replicant->effectors[RW_LIMB_HEAD];
    float dt = replicant->scene->dt;
    rw_pose goal = rw_pose_at(head_above(replicant, rw_pose_at(resting_hips(replicant))));
    if (control->limb_modes[RW_LIMB_HEAD] == RW_LIMB_TARGET) {
        rw_pose target = control->limb_targets[RW_LIMB_HEAD];
        rw_pose hips = hips_under(replicant, target.position);
        goal = rw_make_pose(head_above(replicant, hips), hips.rotation);
        if (rw_rotation_is_given(target.rotation)) {
            goal.rotation =
                rw_quat_approach(hips.rotation, rw_quat_normalize(target.rotation), NECK_RANGE);
        }
    } else if (head->tucked || (rw_distance(head->pose.position, goal.position) < HEAD_SPEED * dt &&
                                fabsf(head->pose.rotation.w) > 0.9995f)) {
        tuck(head, goal);
        return;
    }
    head->tucked = false;
    move_effector(replicant, RW_LIMB_HEAD, goal, HEAD_SPEED * dt, HEAD_TURN_RATE * dt);
}

static void pose_trunk(rw_replicant *replicant) {
    const rw_effector *head = &replicant->effectors[RW_LIMB_HEAD];
    rw_pose hips = head->tucked ? rw_pose_at(resting_hips(replicant))
                                : hips_under(replicant, head->pose.position);
    rw_two_bone_trunk(&replicant->physique.skeleton, hips, head->pose.rotation,
                      &replicant->posture);
}

rw_quat rw_hand_free_rotation(const rw_replicant *replicant, int side, rw_vec3 wrist) {
    if (replicant->grips[side].load != NULL) {
        return replicant->effectors[rw_hand_limb(side)].pose.rotation;
    }
    rw_pose arm[3];
    rw_two_bone_arm(&replicant->physique.skeleton, &replicant->posture, side, rw_pose_at(wrist),
                    arm);
    return arm[1].rotation;
}

static rw_vec3 resting_wrist(const rw_replicant *replicant, int side) {
    const rw_physique *physique = &replicant->physique;
    rw_vec3 shoulder = replicant->posture.bones[rw_bone_of(side, RW_UPPER_ARM)].position;
    float sign = rw_side_sign(side), scale = physique->scale;
    if (replicant->grips[side].load != NULL) {
        float drop = rw_has_wheels(replicant) ? 0.19f : 0.3f;
        return rw_add_scaled(shoulder, rw_v3(0.24f, -0.04f * sign, -drop), scale);
    }
    if (rw_has_wheels(replicant)) {
        rw_vec3 wheel = physique->wheels[side];
        return rw_v3(0.1f, wheel.y - 0.025f * sign,
                     2.0f * physique->def.chair.wheel_radius + 0.075f);
    }
    float forward = 0.03f * scale + rw_gait_arm_swing(replicant, side), arm = 0.572f * scale;
    float drop = sqrtf(arm * arm - forward * forward);
    return rw_add(shoulder, rw_v3(forward, 0.018f * scale * sign, -drop));
}

rw_pose rw_hand_rest(const rw_replicant *replicant, int side) {
    rw_vec3 wrist = rw_two_bone_reach(&replicant->physique.skeleton, &replicant->posture, side,
                                      resting_wrist(replicant, side));
    return rw_make_pose(wrist, rw_hand_free_rotation(replicant, side, wrist));
}

static rw_pose hand_goal(const rw_replicant *replicant, int side, rw_pose target) {
    rw_vec3 wrist = rw_two_bone_reach(&replicant->physique.skeleton, &replicant->posture, side,
                                      target.position);
    return rw_make_pose(wrist, rw_rotation_is_given(target.rotation)
                                   ? rw_quat_normalize(target.rotation)
                                   : rw_hand_free_rotation(replicant, side, wrist));
}

static void pose_arm(rw_replicant *replicant, int side) {
    rw_pose *wrist = &replicant->effectors[rw_hand_limb(side)].pose;
    rw_pose *arm = &replicant->posture.bones[rw_bone_of(side, RW_UPPER_ARM)];
    rw_two_bone_arm(&replicant->physique.skeleton, &replicant->posture, side, *wrist, arm);
    *wrist = arm[2];
}

// Returns false if the hand is caught on something, and its shoulder has moved out of reach of it.
static bool move_hand(rw_replicant *replicant, const rw_control *control, int side) {
    int limb = rw_hand_limb(side);
    rw_effector *hand = &replicant->effectors[limb];
    const rw_grip *grip = &replicant->grips[side];
    float dt = replicant->scene->dt;
    bool resting = control->limb_modes[limb] == RW_LIMB_REST;
    rw_pose goal = resting ? rw_hand_rest(replicant, side)
                           : hand_goal(replicant, side, control->limb_targets[limb]);
    float distance = (resting ? RESTING_SPEED : HAND_SPEED) * dt;
    if (resting && grip->load == NULL && replicant->effectors[RW_LIMB_HEAD].tucked &&
        (hand->tucked || rw_distance(hand->pose.position, goal.position) < distance + 0.01f)) {
        tuck(hand, goal);
        return true;
    }
    float angle = HAND_TURN_RATE * dt;
    angle = grip->load != NULL ? rw_min(angle, LOAD_SWING / grip->reach) : angle;
    hand->tucked = false;
    return move_effector(replicant, limb, goal, distance, angle) ||
           rw_distance(hand->pose.position, within_reach(replicant, limb, hand->pose.position)) <
               1e-5f;
}

static void pose_legs(rw_replicant *replicant) {
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_pose ankle = rw_has_wheels(replicant)
                            ? rw_pose_at(replicant->physique.seated_ankles[side])
                            : rw_gait_ankle(replicant, side);
        rw_two_bone_leg(&replicant->physique.skeleton, side, ankle, &replicant->posture);
    }
}

void rw_limbs_reset(rw_replicant *replicant) {
    rw_pose hips = rw_pose_at(resting_hips(replicant));
    tuck(&replicant->effectors[RW_LIMB_HEAD], rw_pose_at(head_above(replicant, hips)));
    pose_trunk(replicant);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_effector *hand = &replicant->effectors[rw_hand_limb(side)];
        tuck(hand, rw_hand_rest(replicant, side));
        hand->tucked = replicant->grips[side].load == NULL;
        pose_arm(replicant, side);
    }
    pose_legs(replicant);
}

void rw_limbs_update(rw_replicant *replicant, const rw_control *control) {
    rw_effector before[RW_DRIVEN_LIMB_COUNT];
    memcpy(before, replicant->effectors, sizeof before);
    move_head(replicant, control);
    pose_trunk(replicant);
    bool left_follows = move_hand(replicant, control, RW_LEFT);
    if (!move_hand(replicant, control, RW_RIGHT) || !left_follows) {
        // A caught hand holds the trunk back, rather than be dragged through what caught it.
        memcpy(replicant->effectors, before, sizeof before);
        replicant->effectors[RW_LIMB_HEAD].tucked = false;
        pose_trunk(replicant);
        move_hand(replicant, control, RW_LEFT);
        move_hand(replicant, control, RW_RIGHT);
    }
    pose_arm(replicant, RW_LEFT);
    pose_arm(replicant, RW_RIGHT);
    pose_legs(replicant);
}
