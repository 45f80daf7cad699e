// A trunk that hangs from the head: upright, bent over, crouched, or sat down on something unseen.
#include "ik/trunk_parts.h"

#define LEAN_LAG 0.04f
#define TRAVEL_LAG 0.3f
#define SITTING_LAG 0.15f

// Radians. A lean may pass what the head's height explains by the spare.
#define DEEPEST_BEND 2.0f
#define SPARE_LEAN 0.2f

// People stand leaning forward a little, and more for each m/s that they go beyond a walk.
#define STANDING_LEAN 0.04f
#define RUNNING_LEAN 0.12f
#define WALKING_SPEED 1.2f

// In trunk lengths: a drop of the head that is mostly the knees', standing and for each m/s.
#define STANDING_DROP 0.03f
#define WALKING_DROP 0.1f

// Bending may raise the hips this many trunk lengths above their standing height.
#define SPARE_HEIGHT 0.015f
#define STRAIGHTENING_PASSES 2

// The hips stay this many trunk lengths above the floor. The neck and the pelvis, which are this
// share of the trunk, may stay upright as it leans.
#define LOWEST_HIPS 0.2f
#define UPRIGHT_SHARE 0.28f

// A kept lean is forgotten in these times when upright or sideways, and over this distance.
#define UPRIGHT_MEMORY 0.3f
#define SIDEWAYS_MEMORY 0.7f
#define TRAVEL_MEMORY 0.3f

// The small of the back takes a share of the lean, up to an angle, and the pelvis the rest.
#define LUMBAR_SHARE 0.55f
#define LUMBAR_RANGE 0.6f

// Of the head's turn from the chest.
#define NECK_SHARE 0.8f

// The weight is carried by the arches, this many leg lengths ahead of the ankles.
#define ARCH 0.07f

// In leg lengths: hips that have sunk this far, and are this far behind the feet, are half sitting.
#define SITTING_DROP 0.13f
#define SITTING_BACK 0.28f
#define FURTHEST_BACK 0.5f

// Feet that were left ahead of a body which did not sit down come back in this time.
#define RECOVERY 3.0f

// A body that draws its feet this many leg lengths after it in about this time is backing away, and
// they catch up with it sooner.
#define RETREAT 0.25f
#define RETREAT_TIME 1.5f
#define RETREAT_RECOVERY 0.3f

// How far a joint is below its standing height.
static float drop_of(const rw_trunk_moment *now, int bone, rw_pose pose) {
    return rw_max(now->rig->skeleton.joints[bone].z + now->input->floor - pose.position.z, 0.0f);
}

// From 0 for a joint at its standing height to 1 for one that is low enough to be sitting.
static float lowness(const rw_trunk_moment *now, int bone, rw_pose pose) {
    float drop = drop_of(now, bone, pose) / now->rig->legs[RW_LEFT].length;
    return rw_ease(drop, 0.5f * SITTING_DROP, 1.5f * SITTING_DROP);
}

// The lean that would bring the head down to its height with straight legs: acos(1 - drop), less
// that curve's steep start, where a slight bend of the knees is the likelier cause.
static float full_bend(const rw_trunk *trunk, const rw_trunk_moment *now) {
    float drop = drop_of(now, RW_BONE_HEAD, now->input->head) / now->rig->trunk_length;
    float knees = STANDING_DROP + WALKING_DROP * rw_min(rw_length(trunk->travel), 1.0f);
    return rw_acos(rw_max(1.0f - drop - knees, -0.8f)) - rw_acos(1.0f - knees);
}

// Someone whose head is low bends over if they look down, and crouches if they look ahead.
static rw_vec3 usual_lean(const rw_trunk *trunk, const rw_trunk_moment *now, float bend) {
    const rw_tracker_fit *fit = now->fit;
    rw_vec3 front = rw_facing(trunk->heading), left = rw_left_of(front);
    // An upright person nods in the plane of their gaze, and one who bends in that of their hips.
    float turn = rw_wrap_angle(now->gaze - trunk->heading) * (1.0f - rw_ease(bend, 0.2f, 0.8f));
    rw_vec3 nod = rw_facing(trunk->heading + turn);
    float pitch = rw_dot(now->head_lean, nod), roll = rw_dot(now->head_lean, rw_left_of(nod));
    // The head's line leans less than the back, so a share above 1 is still possible.
    float share = rw_clamp(fit->bend_share + fit->bend_pitch * pitch, 0.0f, 1.2f);
    float running = rw_clamp(rw_dot(trunk->travel, front) - WALKING_SPEED, 0.0f, 3.0f);
    float forward = STANDING_LEAN + RUNNING_LEAN * running + fit->lean_pitch * pitch + bend * share;
    return rw_add_scaled(rw_scale(front, forward), left, fit->lean_roll * roll);
}

// A low body seldom shifts its feet, and a sitting one its hips. So what the head does that the
// usual lean does not explain is taken for more lean, or less.
static void keep_lean(rw_trunk *trunk, const rw_trunk_moment *now, rw_vec3 usual) {
    float pivot = now->fit->balance * (1.0f - trunk->sitting); // up the trunk from the hips
    float angle = rw_hypot(trunk->lean[0].value, trunk->lean[1].value);
    float lever = now->rig->trunk_length * (1.0f - pivot) * rw_max(rw_cos(angle), 0.5f);
    rw_vec3 moved = rw_horizontal(rw_sub(now->input->head.position, trunk->head.position));
    rw_vec3 unexplained = rw_sub(rw_scale(moved, 1.0f / lever), rw_sub(usual, trunk->usual_lean));

    float speed = rw_length(trunk->travel), going = rw_ease(speed, 0.2f, 0.6f);
    float drop = drop_of(now, RW_BONE_HEAD, now->input->head) / now->rig->legs[RW_LEFT].length;
    float low = rw_ease(drop, SITTING_DROP, 3.0f * SITTING_DROP);
    float trust = rw_mix(now->fit->lean_memory * low * (1.0f - going), 1.0f, trunk->sitting);
    float upright = 1.0f - lowness(now, RW_BONE_HEAD, now->input->head);
    float fading = upright / UPRIGHT_MEMORY + going * speed / TRAVEL_MEMORY;
    trunk->kept_lean =
        rw_add_scaled(rw_scale(trunk->kept_lean, rw_exp(-fading * now->dt)), unexplained, trust);
    rw_vec3 left = rw_left_of(rw_facing(trunk->heading));
    float sideways = rw_dot(trunk->kept_lean, left);
    trunk->kept_lean =
        rw_add_scaled(trunk->kept_lean, left, -sideways * rw_lag_share(SIDEWAYS_MEMORY, now->dt));
}

// A head that is near the floor leaves no room for an upright trunk.
static rw_vec3 clear_of_floor(const rw_trunk *trunk, const rw_trunk_moment *now, rw_vec3 lean) {
    float height = (now->input->head.position.z - now->input->floor) / now->rig->trunk_length;
    float least = rw_acos(
        rw_clamp((height - LOWEST_HIPS - UPRIGHT_SHARE) / (1.0f - UPRIGHT_SHARE), -0.3f, 1.0f));
    return rw_length(lean) >= least
               ? lean
               : rw_scale(rw_normalize_or(lean, rw_facing(trunk->heading)), least);
}

static rw_vec3 find_lean(rw_trunk *trunk, const rw_trunk_moment *now) {
    float bend = full_bend(trunk, now);
    rw_vec3 usual = usual_lean(trunk, now, bend), front = rw_facing(trunk->heading);
    if (now->dt > 0.0f) {
        keep_lean(trunk, now, usual);
    }
    // What is kept never tips the trunk far backwards, or lifts the hips off the legs.
    rw_vec3 lean = rw_add(usual, trunk->kept_lean);
    float backmost = rw_min(rw_dot(usual, front), 0.0f);
    lean = rw_add_scaled(lean, front, rw_max(backmost - rw_dot(lean, front), 0.0f));
    lean = rw_limit_length(lean, rw_min(rw_max(bend + SPARE_LEAN, rw_length(usual)), DEEPEST_BEND));
    trunk->usual_lean = usual;
    trunk->kept_lean = rw_sub(lean, usual);
    return rw_trunk_filter_lean(trunk, clear_of_floor(trunk, now, lean), LEAN_LAG, now->dt);
}

// The pose of an earlier bone, given its rotation and where a later joint is.
static rw_pose hang(const rw_trunk_moment *now, int bone, rw_quat rotation, int from,
                    rw_pose above) {
    above.rotation = rotation;
    return rw_make_pose(rw_joint_on(&now->rig->skeleton, bone, from, above), rotation);
}

// Bone by bone, so that the solver is asked for nothing that the spine cannot do.
static void hang_from_head(rw_trunk *trunk, const rw_trunk_moment *now, rw_quat upright_chest,
                           rw_vec3 lean, float neck_share) {
    rw_quat facing = rw_quat_from_heading(trunk->heading);
    rw_quat chest = rw_trunk_tip(upright_chest, lean);
    trunk->head = now->input->head;
    rw_pose neck = hang(now, RW_BONE_NECK, rw_quat_blend(chest, trunk->head.rotation, neck_share),
                        RW_BONE_HEAD, trunk->head);
    trunk->chest = hang(now, RW_BONE_CHEST, chest, RW_BONE_NECK, neck);
    rw_pose spine =
        hang(now, RW_BONE_SPINE, rw_trunk_tip(facing, lean), RW_BONE_CHEST, trunk->chest);
    trunk->hips =
        hang(now, RW_BONE_HIPS,
             rw_trunk_tip(
                 facing, rw_sub(lean, rw_limit_length(rw_scale(lean, LUMBAR_SHARE), LUMBAR_RANGE))),
             RW_BONE_SPINE, spine);
}

// A bent trunk hangs less far below the head, and must not lift the hips off the legs. This is the
// share of its bend that there is room for: what it loses in height goes as the square.
static float room_to_bend(const rw_trunk *trunk, const rw_trunk_moment *now) {
    const rw_vec3 *joints = now->rig->skeleton.joints;
    float lost = joints[RW_BONE_HEAD].z - joints[RW_BONE_HIPS].z -
                 (trunk->head.position.z - trunk->hips.position.z);
    float room = drop_of(now, RW_BONE_HEAD, trunk->head) + SPARE_HEIGHT * now->rig->trunk_length;
    return lost > room ? sqrtf(room / lost) : 1.0f;
}

// Where the ankles would be for the body to balance on them.
static rw_vec3 balance_point(const rw_trunk *trunk, const rw_trunk_moment *now, rw_vec3 front) {
    rw_vec3 weight = rw_lerp(trunk->hips.position, trunk->head.position, now->fit->balance);
    rw_vec3 point = rw_add_scaled(weight, front, -ARCH * now->rig->legs[RW_LEFT].length);
    return rw_v3(point.x, point.y, now->input->floor);
}

// How far the feet stay ahead of the weight, when they were `ahead` of it. A low body that moves
// back is sitting down, unless it goes on for further than a thigh is long.
static float leave_feet(rw_trunk *trunk, const rw_trunk_moment *now, float ahead) {
    float leg = now->rig->legs[RW_LEFT].length, low = lowness(now, RW_BONE_HEAD, trunk->head);
    float retreating = rw_ease(trunk->dragged / leg, 0.7f * RETREAT, 1.3f * RETREAT);
    float caught_up = rw_max(ahead, 0.0f) * retreating * rw_lag_share(RETREAT_RECOVERY, now->dt);
    float pulled = rw_max(ahead - caught_up - FURTHEST_BACK * leg, 0.0f);
    trunk->dragged = rw_follow(trunk->dragged, 0.0f, RETREAT_TIME, now->dt) + caught_up + pulled;
    float kept = 1.0f - (1.0f - trunk->sitting) * rw_lag_share(RECOVERY, now->dt);
    return rw_clamp(kept * (ahead - caught_up), 0.0f, FURTHEST_BACK * leg * low);
}

static void find_support(rw_trunk *trunk, const rw_trunk_moment *now) {
    rw_vec3 front = rw_facing(trunk->heading), before = trunk->support;
    trunk->support = balance_point(trunk, now, front);
    if (now->dt == 0.0f) {
        return;
    }
    float ahead = leave_feet(trunk, now, rw_dot(rw_sub(before, trunk->support), front));
    trunk->support = rw_add_scaled(trunk->support, front, ahead);
    rw_vec3 velocity = rw_scale(rw_horizontal(rw_sub(trunk->support, before)), 1.0f / now->dt);
    trunk->travel = rw_follow_each(trunk->travel, velocity, TRAVEL_LAG, now->dt);

    float back = rw_dot(rw_sub(trunk->support, trunk->hips.position), front) /
                 (SITTING_BACK * now->rig->legs[RW_LEFT].length);
    // Once sitting, it takes more to get up than it took to sit down.
    float sitting =
        rw_ease(back + 0.5f * trunk->sitting, 0.8f, 1.2f) * lowness(now, RW_BONE_HIPS, trunk->hips);
    trunk->sitting = rw_follow(trunk->sitting, sitting, SITTING_LAG, now->dt);
}

void rw_trunk_stand(rw_trunk *trunk, const rw_trunk_moment *now) {
    rw_vec3 lean = find_lean(trunk, now);
    rw_quat chest = rw_trunk_carry_chest(trunk, now, lean);
    float bending = 1.0f;
    hang_from_head(trunk, now, chest, lean, NECK_SHARE);
    for (int pass = 0; pass < STRAIGHTENING_PASSES; pass++) {
        float room = room_to_bend(trunk, now);
        if (room >= 1.0f) {
            break;
        }
        bending *= room;
        hang_from_head(trunk, now, chest, rw_scale(lean, bending), bending * NECK_SHARE);
    }
    find_support(trunk, now);
}
