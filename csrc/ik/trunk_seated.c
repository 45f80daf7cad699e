// A trunk on a seat that is known. It leans after the head, and further for a hand out of reach.
#include "ik/trunk_parts.h"

// The furthest that it leans, in radians.
#define MOST_LEAN 1.6f
#define MOST_BACK 0.35f
#define MOST_SIDEWAYS 0.7f

// The share of its length that the spine slouches to.
#define SLOUCH 0.93f

// The lowest bone's share of the lean.
#define SPINE_SHARE 0.7f

// The trunk leans once an arm is this straight, with this much of its shoulder's help.
#define STRAIGHTEST 0.98f
#define SHOULDER_HELP 0.8f

// The search takes the back to be straight. Its curve costs this many arm lengths for each radian.
#define CURVE_ALLOWANCE 0.04f

// The search for a lean that reaches: its steps, the longest in spine lengths, and their damping.
#define REACH_STEPS 20
#define REACH_STEP 0.3f
#define REACH_DAMPING 0.7f
#define REACH_LAG 0.12f

// The spine's base, and the way that the seat faces.
typedef struct pivot {
    rw_vec3 base, front, left;
} pivot;

static rw_vec3 limit_lean(const pivot *seat, rw_vec3 lean) {
    float forward = rw_max(rw_dot(lean, seat->front), -MOST_BACK);
    float sideways = rw_clamp(rw_dot(lean, seat->left), -MOST_SIDEWAYS, MOST_SIDEWAYS);
    return rw_limit_length(rw_add_scaled(rw_scale(seat->front, forward), seat->left, sideways),
                           MOST_LEAN);
}

// The lean that tips +Z over to `direction`.
static rw_vec3 lean_towards(rw_vec3 direction, rw_vec3 fallback) {
    rw_vec3 level = rw_horizontal(direction);
    return rw_scale(rw_normalize_or(level, fallback), rw_atan2(rw_length(level), direction.z));
}

// A step down the slope of the distance by which a hand falls short. It is 0 for one that does
// not, and for one that no lean brings nearer, as on a high shelf.
static rw_vec3 lean_for_hand(const rw_trunk_moment *now, const pivot *seat, rw_quat chest,
                             float straightest, int side) {
    const rw_ik_rig *rig = now->rig;
    const rw_ik_target *hand = &now->input->hands[side];
    rw_vec3 lever = rw_joint_on(&rig->skeleton, rw_bone_of(side, RW_UPPER_ARM), RW_BONE_SPINE,
                                rw_make_pose((rw_vec3){0}, chest));
    rw_vec3 way = rw_sub(hand->pose.position, rw_add(seat->base, lever));
    float distance = rw_length(way);
    if (hand->weight <= 0.0f || distance <= straightest * rig->arms[side].length) {
        return (rw_vec3){0};
    }
    way = rw_scale(way, 1.0f / distance);
    rw_ik_options options = rw_ik_default_options();
    options.shoulders = SHOULDER_HELP;
    rw_posture posture;
    posture.bones[RW_BONE_UPPER_CHEST].rotation = chest;
    float reach = straightest * rw_ik_arm_reach(rig, side, way, &options, &posture);
    float shortfall = rw_clamp(distance - reach, 0.0f, REACH_STEP * rig->spine.rest);
    rw_vec3 torque = rw_cross(lever, way);
    return rw_scale(rw_v3(torque.y, -torque.x, 0.0f),
                    hand->weight * shortfall / (rw_dot(lever, lever) + 1e-9f));
}

// What the hands add to `lean`.
static rw_vec3 lean_for_hands(const rw_trunk_moment *now, const pivot *seat, rw_quat upright,
                              rw_vec3 lean) {
    rw_vec3 reaching = lean;
    for (int step = 0; step < REACH_STEPS; step++) {
        rw_quat chest = rw_trunk_tip(upright, reaching);
        float straightest = STRAIGHTEST - CURVE_ALLOWANCE * rw_length(reaching);
        rw_vec3 change = rw_add(lean_for_hand(now, seat, chest, straightest, RW_LEFT),
                                lean_for_hand(now, seat, chest, straightest, RW_RIGHT));
        if (rw_dot(change, change) == 0.0f) {
            break;
        }
        reaching = limit_lean(seat, rw_add_scaled(reaching, change, REACH_DAMPING));
    }
    return rw_sub(reaching, lean);
}

void rw_trunk_sit(rw_trunk *trunk, const rw_trunk_moment *now) {
    const rw_ik_rig *rig = now->rig;
    rw_pose hips = *now->input->seat, head = now->input->head;
    rw_vec3 front = rw_facing(trunk->heading);
    pivot seat = {rw_joint_on(&rig->skeleton, RW_BONE_SPINE, RW_BONE_HIPS, hips), front,
                  rw_left_of(front)};
    rw_quat facing = rw_quat_from_heading(trunk->heading);

    // The line to the head need not be upright in the T-pose.
    rw_vec3 rest = lean_towards(rw_rotate(facing, rig->spine.direction), front);
    rw_vec3 span = rw_sub(head.position, seat.base);
    rw_vec3 lean = limit_lean(&seat, rw_sub(lean_towards(span, front), rest));
    rw_quat upright = rw_trunk_carry_chest(trunk, now, lean);
    rw_vec3 added = lean_for_hands(now, &seat, upright, lean);
    lean = limit_lean(&seat, rw_add(lean, rw_trunk_filter_lean(trunk, added, REACH_LAG, now->dt)));

    rw_vec3 axis = rw_quat_axes(rw_trunk_tip(rw_quat_identity(), rw_add(lean, rest))).z;
    float longest = rw_ik_curled_length(&rig->spine, rw_cos(rw_length(lean)));
    float length = rw_clamp(rw_length(span), SLOUCH * rig->spine.rest, longest);
    // A spine that is shortened bows backwards. This is about the angle of its lowest bone.
    float bow = sqrtf(3.0f * rw_max(rw_min(longest, rig->spine.rest) / length - 1.0f, 0.0f));
    rw_pose spine = {seat.base,
                     rw_trunk_tip(facing, rw_add_scaled(rw_scale(lean, SPINE_SHARE), front, -bow))};
    trunk->hips = hips;
    trunk->chest = rw_make_pose(rw_joint_on(&rig->skeleton, RW_BONE_CHEST, RW_BONE_SPINE, spine),
                                rw_trunk_tip(upright, lean));
    trunk->head = rw_make_pose(rw_add_scaled(seat.base, axis, length), head.rotation);
    trunk->support = rw_add_scaled(hips.position, front, rig->legs[RW_LEFT].upper);
    trunk->support.z = now->input->floor;
    trunk->sitting = 1.0f;
}
