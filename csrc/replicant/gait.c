#include "replicant/gait.h"

#include "ik/smoothing.h"

// A displacement beyond these is a jump, not a step.
#define LONGEST_DRIFT 0.15f
#define WIDEST_DRIFT 0.3f

// Feet are aimed by the base's recent velocity, since a policy's command can change every step.
#define VELOCITY_LAG 0.05f

// Of a leg's length: it never quite locks.
#define STRAIGHTEST 0.998f

// The hips' fastest rise or fall, in m/s.
#define HIPS_RATE 1.8f
#define DEEPEST_SAG 0.3f
#define SAG_LAG 0.12f

// A straight leg that reaches `x` ahead lowers the hips by about this times x², in metres.
#define DIP 0.57f

// The hips' dip as the legs pass, over that with the legs apart. A runner is lowest there.
#define WALKING_DIP 0.42f
#define RUNNING_DIP 1.7f

#define SWAY 0.016f
#define SWAY_LAG 0.16f

// For each metre that one foot is ahead of the other: radians, radians and metres.
#define HIPS_TWIST 0.15f
#define CHEST_TWIST 0.07f
#define ARM_SWING 0.18f

static bool cast(const rw_replicant *walker, rw_ray ray, rw_filter filter, rw_terrain_hit *hit) {
    rw_hit found;
    if (!rw_physics_raycast(walker->scene->physics, ray, filter, &found)) {
        return false;
    }
    *hit = (rw_terrain_hit){rw_add_scaled(ray.origin, ray.direction, found.distance), found.normal};
    return true;
}

static bool cast_at_ground(const void *walker, rw_vec3 origin, rw_vec3 direction, float length,
                           rw_terrain_hit *hit) {
    return cast(walker, (rw_ray){origin, direction, length}, rw_filter_for(RW_LAYERS_FIXED, 0),
                hit);
}

static bool cast_at_obstacles(const void *context, rw_vec3 origin, rw_vec3 direction, float length,
                              rw_terrain_hit *hit) {
    const rw_replicant *walker = context;
    return cast(walker, (rw_ray){origin, direction, length},
                rw_filter_for(RW_LAYERS_BODIES | RW_LAYER_BASE, walker->id), hit);
}

static rw_terrain terrain_of(const rw_replicant *walker) {
    return (rw_terrain){cast_at_ground, cast_at_obstacles, walker, walker->physique.step_height};
}

rw_pose rw_gait_ankle(const rw_replicant *walker, int side) {
    return walker->gait.ankles[side];
}

rw_pose rw_gait_hips(const rw_replicant *walker) {
    const rw_gait *gait = &walker->gait;
    return rw_make_pose(rw_v3(0.0f, gait->sway, gait->hips_height),
                        rw_quat_from_heading(gait->twist));
}

rw_quat rw_gait_chest(const rw_replicant *walker) {
    return rw_quat_from_heading(CHEST_TWIST * walker->gait.lead / walker->physique.scale);
}

float rw_gait_arm_swing(const rw_replicant *walker, int side) {
    return -ARM_SWING * rw_side_sign(side) * walker->gait.lead;
}

// A leg, for working out what it can reach.
typedef struct leg {
    rw_vec3 socket; // in the replicant's frame, with the hips at a height of zero
    float length;
} leg;

static leg leg_of(const rw_replicant *walker, rw_pose hips, int side) {
    const rw_skeleton *skeleton = &walker->physique.skeleton;
    int upper = rw_bone_of(side, RW_UPPER_LEG);
    hips.position.z = 0.0f;
    return (leg){
        rw_transform(hips, rw_sub(skeleton->joints[upper], skeleton->joints[RW_BONE_HIPS])),
        STRAIGHTEST * rw_limb_length(skeleton, upper)};
}

// The height of the hips above an ankle, with the leg straight.
static float span_above(leg limb, rw_vec3 ankle) {
    float spread = rw_min(rw_length(rw_horizontal(rw_sub(ankle, limb.socket))), 0.8f * limb.length);
    return sqrtf(limb.length * limb.length - spread * spread) - limb.socket.z;
}

// How far below `upright` the hips must be for a foot to stand, or be on their way to for it to
// land.
static float sag_for(const rw_replicant *walker, leg limb, int side, float upright) {
    const rw_gait *gait = &walker->gait;
    const rw_foot *foot = &gait->stepper.feet[side];
    rw_vec3 ankle = gait->ankles[side].position;
    if (!foot->swinging) {
        return upright - ankle.z - span_above(limb, ankle);
    }
    ankle = rw_ankle_at(&gait->stepper.def, &foot->swing.to, 0.0f).position;
    ankle =
        rw_untransform(walker->base, rw_add_scaled(ankle, gait->root.velocity, -foot->time_left));
    return (upright - ankle.z - span_above(limb, ankle)) *
           rw_ease(foot->swing.progress, 0.4f, 1.0f);
}

// Standing, it is as tall as its legs allow, less the dip of a walk and the sag that they need.
static void place_hips_and_ankles(rw_replicant *walker, float dt) {
    rw_gait *gait = &walker->gait;
    rw_pose hips = rw_gait_hips(walker);
    leg legs[] = {leg_of(walker, hips, RW_LEFT), leg_of(walker, hips, RW_RIGHT)};
    float upright = gait->stepper.level - walker->base.position.z + gait->stepper.def.ankle_height +
                    legs[RW_LEFT].length - legs[RW_LEFT].socket.z - gait->dip;
    float needed = 0.0f;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        gait->ankles[side] = rw_relative(walker->base, rw_stepper_ankle(&gait->stepper, side));
        gait->foot_heights[side] = gait->stepper.feet[side].place.point.z - walker->base.position.z;
        needed = rw_max(needed, sag_for(walker, legs[side], side, upright));
    }
    needed = rw_min(needed, DEEPEST_SAG * walker->physique.sizes.leg);
    gait->sag = rw_max(rw_follow(gait->sag, needed, SAG_LAG, dt), needed);
    gait->hips_height = rw_approach(gait->hips_height, upright - gait->sag, HIPS_RATE * dt);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_vec3 *ankle = &gait->ankles[side].position;
        if (gait->stepper.feet[side].swinging) {
            ankle->z = rw_max(ankle->z, gait->hips_height - span_above(legs[side], *ankle));
        }
    }
}

// The hips sink as the legs part, by as much as lets the leading foot land.
static float dip_of(const rw_gait *gait) {
    const rw_pace *pace = &gait->stepper.pace;
    float ahead = rw_length(gait->root.velocity) * pace->lead_time;
    float landing = pace->swing_time / pace->period;
    float parted = 0.5f + 0.5f * rw_cos(2.0f * RW_PI * (gait->stepper.phase - landing));
    float passing = rw_mix(WALKING_DIP, RUNNING_DIP, rw_ease(landing, 0.95f, 1.25f));
    return DIP * ahead * ahead / gait->stepper.def.scale * rw_mix(passing, 1.0f, parted);
}

static void follow_feet(rw_replicant *walker, float dt) {
    rw_gait *gait = &walker->gait;
    const rw_foot *left = &gait->stepper.feet[RW_LEFT], *right = &gait->stepper.feet[RW_RIGHT];
    float scale = walker->physique.scale;
    rw_vec3 facing = rw_rotate(walker->base.rotation, rw_unit_axis(0));
    rw_vec3 apart = rw_sub(left->place.point, right->place.point);
    float toes = 0.5f * rw_cross(facing, rw_add(left->place.facing, right->place.facing)).z;
    gait->lead = rw_follow(gait->lead, rw_dot(apart, facing), 0.02f, dt);
    gait->twist = rw_follow(gait->twist, 0.4f * toes - HIPS_TWIST * gait->lead / scale, 0.02f, dt);
    gait->sway = rw_follow(gait->sway, SWAY * scale * (float)(right->swinging - left->swinging),
                           SWAY_LAG, dt);
    gait->dip = rw_follow(gait->dip, dip_of(gait), 0.03f, dt);
}

void rw_gait_reset(rw_replicant *walker) {
    rw_gait *gait = &walker->gait;
    *gait = (rw_gait){.root = {.position = walker->base.position, .heading = walker->heading}};
    if (!rw_has_wheels(walker)) {
        const float long_enough = 100.0f; // for the hips to get anywhere
        rw_stepper_def def = rw_stepper_def_for(&walker->physique.skeleton);
        rw_terrain terrain = terrain_of(walker);
        rw_stepper_reset(&gait->stepper, &def, &terrain, &gait->root);
        place_hips_and_ankles(walker, long_enough);
    }
}

void rw_gait_absorb_rise(rw_replicant *walker, float rise) {
    rw_gait *gait = &walker->gait;
    gait->hips_height -= rise;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        gait->foot_heights[side] -= rise;
        gait->ankles[side].position.z -= rise;
    }
    for (int bone = 0; bone < RW_BONE_COUNT; bone++) {
        walker->posture.bones[bone].position.z -= rise;
    }
    for (int limb = 0; limb < RW_EFFECTOR_COUNT; limb++) {
        walker->poise.effectors[limb].pose.position.z -= rise;
    }
}

// Whether a displacement has moved the base further than the feet can follow.
static bool has_jumped(const rw_replicant *walker, float dt) {
    const rw_root *root = &walker->gait.root;
    rw_vec3 expected = rw_add_scaled(root->position, walker->velocity.linear, dt);
    float turn = rw_wrap_angle(walker->heading - root->heading - walker->velocity.angular.z * dt);
    return rw_length(rw_horizontal(rw_sub(walker->base.position, expected))) >
               LONGEST_DRIFT * walker->physique.scale ||
           fabsf(turn) > WIDEST_DRIFT;
}

void rw_gait_update(rw_replicant *walker) {
    rw_gait *gait = &walker->gait;
    float dt = walker->scene->dt;
    if (has_jumped(walker, dt) || walker->velocity.linear.z != 0.0f) {
        rw_gait_reset(walker);
        return;
    }
    rw_terrain terrain = terrain_of(walker);
    rw_root_move(&gait->root, walker->base.position, walker->heading, VELOCITY_LAG, dt);
    rw_stepper_update(&gait->stepper, &terrain, &gait->root, dt);
    follow_feet(walker, dt);
    place_hips_and_ankles(walker, dt);
}
