#include "replicant/stance.h"

#include "ik/smoothing.h"
#include "replicant/gait.h"

// The furthest leans, in radians.
#define SEATED_FORWARD 0.9f
#define SEATED_SIDEWAYS 0.5f
#define STOOPING 0.3f // more for a rider, either way, towards the floor
#define STANDING_FORWARD 1.4f
#define STANDING_SIDEWAYS 0.55f
#define CROUCHING_FORWARD 1.3f
#define MOST_TWIST 0.45f

// At the reference height: how far the hips sink, and the heights of a wrist for which they do so
// not at all and all the way.
#define CROUCH_DEPTH 0.54f
#define NO_CROUCH_ABOVE 0.85f
#define FULL_CROUCH_BELOW 0.25f

// The trunk helps a wrist that is further from its shoulder than this share of the arm's length.
#define COMFORT 0.99f

// A full lean is worth making if it brings a hand this much nearer, in metres.
#define EFFORT 0.03f

// Radians and whole crouches a second.
#define LEAN_RATE 2.5f
#define CROUCH_RATE 1.8f

// Of the trunk's lean and twist, the share that each bone has. A pelvis tips little sideways, and
// the head stays nearer upright, to see where the hands go.
typedef struct share {
    float forward, left, twist;
} share;

static const share shares[RW_BONE_FIRST_SIDED] = {{0.6f, 0.2f, 0.0f}, {0.8f, 0.7f, 0.4f},
                                                  {1.0f, 1.0f, 1.0f}, {1.0f, 1.0f, 1.0f},
                                                  {1.0f, 1.0f, 1.0f}, {0.75f, 0.55f, 0.2f}};

// Within 2% of the rotation by a vector, up to the furthest lean, and with no sine.
static rw_quat rotation_by(rw_vec3 vector) {
    rw_vec3 half = rw_scale(vector, 0.5f + rw_dot(vector, vector) / 22.0f);
    return rw_quat_normalize(rw_q4(half.x, half.y, half.z, 1.0f));
}

// The upright trunk that a stance bends.
typedef struct footing {
    rw_pose hips;
    rw_quat chest;
} footing;

static footing footing_of(const rw_replicant *replicant) {
    return rw_has_wheels(replicant)
               ? (footing){rw_pose_at(replicant->physique.seated_hips), rw_quat_identity()}
               : (footing){rw_gait_hips(replicant), rw_gait_chest(replicant)};
}

// A walker's hips go back as the trunk goes forward, which keeps the weight over the feet.
static rw_vec3 balanced_hips(const rw_replicant *replicant, rw_vec3 hips, rw_stance stance) {
    if (rw_has_wheels(replicant)) {
        return hips;
    }
    float back = 0.11f * stance.forward + stance.crouch * (0.24f - 0.2f * stance.crouch),
          aside = 0.12f * stance.left;
    float drop = CROUCH_DEPTH * stance.crouch +
                 (1.0f - stance.crouch) * (0.025f * stance.forward + 0.04f * fabsf(stance.left));
    return rw_add_scaled(hips, rw_v3(back, aside, drop), -replicant->physique.sizes.leg);
}

static void pose_up_to(const rw_replicant *replicant, const footing *upright, rw_stance stance,
                       int last, rw_posture *posture) {
    const rw_skeleton *skeleton = &replicant->physique.skeleton;
    rw_pose *bones = posture->bones;
    for (int bone = RW_BONE_HIPS; bone <= last; bone++) {
        bones[bone].position = bone == RW_BONE_HIPS
                                   ? balanced_hips(replicant, upright->hips.position, stance)
                                   : rw_joint_on(skeleton, bone, bone - 1, bones[bone - 1]);
        if (bone == RW_BONE_UPPER_CHEST || bone == RW_BONE_NECK) {
            bones[bone].rotation = bones[RW_BONE_CHEST].rotation;
            continue;
        }
        share part = shares[bone];
        rw_quat lean =
            rotation_by(rw_v3(-part.left * stance.left, part.forward * stance.forward, 0.0f));
        rw_quat twist = rotation_by(rw_v3(0, 0, part.twist * stance.twist));
        rw_quat gait = bone == RW_BONE_HIPS    ? upright->hips.rotation
                       : bone == RW_BONE_CHEST ? upright->chest
                                               : rw_quat_identity();
        bones[bone].rotation = rw_quat_multiply(lean, rw_quat_multiply(twist, gait));
    }
}

void rw_stance_pose(const rw_replicant *replicant, rw_stance stance, rw_posture *posture) {
    if (rw_has_wheels(replicant) && rw_stance_is_upright(stance)) { // as a rider is in most steps
        const rw_vec3 *joints = replicant->physique.skeleton.joints;
        rw_vec3 shift = rw_sub(replicant->physique.seated_hips, joints[RW_BONE_HIPS]);
        for (int bone = RW_BONE_HIPS; bone <= RW_BONE_HEAD; bone++) {
            posture->bones[bone] = rw_pose_at(rw_add(joints[bone], shift));
        }
        return;
    }
    footing upright = footing_of(replicant);
    pose_up_to(replicant, &upright, stance, RW_BONE_HEAD, posture);
}

rw_vec3 rw_upright_shoulder(const rw_replicant *replicant, int side) {
    rw_vec3 hips = rw_has_wheels(replicant) ? replicant->physique.seated_hips
                                            : rw_v3(0, 0, replicant->gait.hips_height);
    const rw_vec3 *joints = replicant->physique.skeleton.joints;
    return rw_add(hips, rw_sub(joints[rw_bone_of(side, RW_UPPER_ARM)], joints[RW_BONE_HIPS]));
}

rw_vec3 rw_within_ability(const rw_replicant *replicant, int side, rw_vec3 wrist) {
    float limit = replicant->physique.def.ability.max_reach;
    if (isinf(limit)) {
        return wrist;
    }
    rw_vec3 shoulder = rw_upright_shoulder(replicant, side);
    return rw_add(shoulder, rw_limit_length(rw_sub(wrist, shoulder), limit));
}

// All that the trunk can do for one wrist.
static rw_stance utmost_for(const rw_replicant *replicant, int side, rw_vec3 hips, rw_vec3 wrist) {
    float scale = replicant->physique.scale;
    rw_vec3 level = rw_horizontal(rw_sub(wrist, hips));
    rw_vec3 way = rw_scale(level, 1.0f / rw_max(rw_length(level), 0.35f * scale));
    float inward = rw_max(-rw_side_sign(side) * way.y, 0.0f);
    float twist = -rw_side_sign(side) * MOST_TWIST * rw_clamp(way.x + inward, -0.6f, 1.0f);
    if (rw_has_wheels(replicant)) {
        float stoop = STOOPING * rw_ease(wrist.z, hips.z + 0.1f, hips.z - 0.25f);
        return (rw_stance){(SEATED_FORWARD + stoop) * rw_max(way.x, 0.0f),
                           (SEATED_SIDEWAYS + stoop) * way.y, twist, 0.0f};
    }
    float crouch = rw_ease(wrist.z, NO_CROUCH_ABOVE * scale, FULL_CROUCH_BELOW * scale);
    float forward = rw_mix(STANDING_FORWARD, CROUCHING_FORWARD, crouch) * way.x;
    return (rw_stance){rw_max(forward, 0.6f * crouch), STANDING_SIDEWAYS * way.y, twist, crouch};
}

static rw_stance add_scaled(rw_stance sum, rw_stance more, float factor) {
    return (rw_stance){sum.forward + factor * more.forward, sum.left + factor * more.left,
                       sum.twist + factor * more.twist, sum.crouch + factor * more.crouch};
}

typedef struct reaching {
    const rw_replicant *replicant;
    const rw_vec3 *const *wrists;
    footing upright;
    rw_stance utmost;
} reaching;

// The twist comes first, since it costs least.
static rw_stance with_effort(const reaching *reach, float effort) {
    rw_stance stance = add_scaled((rw_stance){0}, reach->utmost, effort);
    stance.twist *= 2.0f - effort;
    return stance;
}

static float strain(const rw_replicant *replicant, int side, rw_vec3 shoulder, rw_vec3 wrist) {
    return rw_max(
        rw_distance(shoulder, wrist) - COMFORT * replicant->physique.rig.arms[side].length, 0.0f);
}

static float cost_of(const reaching *reach, float effort) {
    const rw_replicant *replicant = reach->replicant;
    rw_posture posture;
    pose_up_to(replicant, &reach->upright, with_effort(reach, effort), RW_BONE_UPPER_CHEST,
               &posture);
    float cost = EFFORT * replicant->physique.scale * effort;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (reach->wrists[side] != NULL) {
            cost +=
                strain(replicant, side, rw_ik_arm_root(&replicant->physique.rig, side, &posture),
                       *reach->wrists[side]);
        }
    }
    return cost;
}

// A golden-section search. Its length is fixed, so that the answer never jumps by more than 0.1%.
static float least_effort(const reaching *reach) {
    const float golden = 0.618034f;
    float near = 0.0f, far = 1.0f, best = golden, least = cost_of(reach, best);
    for (int i = 0; i < 14; i++) {
        float trial = near + golden * (best - near), cost = cost_of(reach, trial);
        if (cost < least) {
            far = best;
            best = trial;
            least = cost;
        } else {
            near = far;
            far = trial;
        }
    }
    return best;
}

rw_stance rw_stance_for(const rw_replicant *replicant, const rw_vec3 *const wrists[RW_SIDE_COUNT]) {
    if (wrists[RW_LEFT] == NULL && wrists[RW_RIGHT] == NULL) {
        return (rw_stance){0};
    }
    reaching reach = {.replicant = replicant, .wrists = wrists, .upright = footing_of(replicant)};
    rw_vec3 hips = reach.upright.hips.position;
    float total = 0.0f;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (wrists[side] == NULL) {
            continue;
        }
        float need = strain(replicant, side, rw_upright_shoulder(replicant, side), *wrists[side]);
        if (need > 0.0f) {
            reach.utmost =
                add_scaled(reach.utmost, utmost_for(replicant, side, hips, *wrists[side]), need);
            total += need;
        }
    }
    if (total < 1e-5f) {
        return (rw_stance){0};
    }
    reach.utmost = add_scaled((rw_stance){0}, reach.utmost, 1.0f / total);
    return with_effort(&reach, least_effort(&reach));
}

float rw_stance_time(rw_stance from, rw_stance to) {
    rw_stance change = add_scaled(to, from, -1.0f);
    return rw_max(rw_length(rw_v3(change.forward, change.left, change.twist)) / LEAN_RATE,
                  fabsf(change.crouch) / CROUCH_RATE);
}

rw_stance rw_stance_approach(rw_stance from, rw_stance to, float dt) {
    float time = rw_stance_time(from, to);
    return time <= dt ? to : add_scaled(from, add_scaled(to, from, -1.0f), dt / time);
}
