#include "replicant/gait.h"

#include "replicant/ground.h"

// Time for the stride to follow a change of speed, in seconds.
#define STRIDE_LAG 0.1f

// How fast the hips and feet follow a change in the ground's height, in metres a second.
#define HIPS_RATE 1.2f
#define FOOT_RATE 3.0f

// From the ankle to the toes, at the reference height.
#define FOOT_LENGTH 0.18f

// Each foot stands for the first half of its cycle and swings for the second.
static float cycle_of(const rw_gait *gait, int side) {
    float cycle = gait->phase + 0.5f * (float)side;
    return cycle < 1.0f ? cycle : cycle - 1.0f;
}

// From 1, ahead, to -1, behind. A standing foot goes back at a steady rate, as the ground does.
static float lead_of(const rw_gait *gait, int side) {
    float cycle = cycle_of(gait, side);
    return cycle < 0.5f ? 1.0f - 4.0f * cycle : cosf(2.0f * RW_PI * cycle);
}

static rw_vec3 under_ankle(const rw_replicant *walker, int side) {
    rw_vec3 rest = rw_horizontal(walker->physique.skeleton.joints[rw_bone_of(side, RW_FOOT)]);
    return rw_add_scaled(rest, walker->gait.stride, lead_of(&walker->gait, side));
}

rw_pose rw_gait_ankle(const rw_replicant *walker, int side) {
    const rw_gait *gait = &walker->gait;
    rw_vec3 ankle = under_ankle(walker, side);
    float swing = rw_max(-sinf(2.0f * RW_PI * cycle_of(gait, side)), 0.0f);
    // The heel lifts as the foot trails, and the toes as it leads.
    float pitch = -(ankle.x < 0.0f ? 1.3f : 0.6f) * ankle.x / walker->physique.scale;
    float heel = (pitch > 0.0f ? 0.135f : -0.03f) * pitch * walker->physique.scale;
    ankle.z = walker->physique.skeleton.joints[rw_bone_of(side, RW_FOOT)].z +
              gait->foot_heights[side] + gait->lift * swing + heel;
    return rw_make_pose(ankle, rw_quat_about(rw_unit_axis(1), pitch));
}

float rw_gait_arm_swing(const rw_replicant *walker, int side) {
    return -0.38f * walker->gait.stride.x * cosf(2.0f * RW_PI * cycle_of(&walker->gait, side));
}

// As high as both legs allow.
static float highest_hips(const rw_replicant *walker) {
    const rw_skeleton *skeleton = &walker->physique.skeleton;
    float height = skeleton->joints[RW_BONE_HIPS].z;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        int upper = rw_bone_of(side, RW_UPPER_LEG);
        rw_vec3 hip = skeleton->joints[upper], ankle = rw_gait_ankle(walker, side).position;
        float leg = 0.998f * rw_limb_length(skeleton, upper);
        float spread = rw_length(rw_horizontal(rw_sub(ankle, hip)));
        float above_ankle = sqrtf(rw_max(leg * leg - spread * spread, 0.0f));
        height = rw_min(height, ankle.z + above_ankle + skeleton->joints[RW_BONE_HIPS].z - hip.z);
    }
    return height;
}

void rw_gait_reset(rw_replicant *walker) {
    walker->gait = (rw_gait){0};
    walker->gait.hips_height = highest_hips(walker);
}

void rw_gait_absorb_rise(rw_replicant *walker, float rise) {
    walker->gait.hips_height -= rise;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        walker->gait.foot_heights[side] -= rise;
    }
    for (int limb = 0; limb < RW_DRIVEN_LIMB_COUNT; limb++) {
        walker->effectors[limb].pose.position.z -= rise;
    }
}

// Feet swing outside the hull, so the stride shortens to keep them out of what is near.
static rw_vec3 fit_stride(const rw_replicant *walker, rw_vec3 stride) {
    const rw_physique *physique = &walker->physique;
    float length = rw_length(stride), foot = FOOT_LENGTH * physique->scale + 0.02f;
    if (length == 0.0f) {
        return stride;
    }
    rw_vec3 along = rw_rotate(walker->base.rotation, rw_scale(stride, 1.0f / length));
    rw_filter filter = rw_filter_for(RW_LAYERS_BODIES | RW_LAYER_BASE, walker->id);
    float room = length;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_vec3 shin = physique->skeleton.joints[rw_bone_of(side, RW_FOOT)];
        shin.z = physique->step_height + 0.01f;
        // One ray each way from the shin, since the foot goes as far behind as ahead.
        for (int way = -1; way <= 1; way += 2) {
            rw_ray ray = {rw_transform(walker->base, shin), rw_scale(along, (float)way),
                          room + foot};
            rw_hit hit;
            if (rw_physics_raycast(walker->scene->physics, ray, filter, &hit) &&
                !rw_is_gentle(walker, hit.normal)) {
                room = rw_max(hit.distance - foot, 0.0f);
            }
        }
    }
    return rw_scale(stride, room / length);
}

static void follow_ground(rw_replicant *walker) {
    rw_gait *gait = &walker->gait;
    float dt = walker->scene->dt;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_vec3 point = rw_transform(walker->base, under_ankle(walker, side));
        rw_footing footing = rw_find_footing(walker, point, walker->physique.step_height + 0.01f);
        float height = footing.found ? footing.point.z - point.z : 0.0f;
        gait->foot_heights[side] = rw_approach(gait->foot_heights[side], height, FOOT_RATE * dt);
    }
    gait->hips_height = rw_approach(gait->hips_height, highest_hips(walker), HIPS_RATE * dt);
}

void rw_gait_update(rw_replicant *walker) {
    rw_gait *gait = &walker->gait;
    float dt = walker->scene->dt, scale = walker->physique.scale;
    rw_vec3 velocity = rw_unrotate(walker->base.rotation, rw_horizontal(walker->velocity.linear));
    // Turning on the spot takes steps too. Side steps are short, or the legs would cross.
    float speed = rw_length(velocity) + 0.15f * fabsf(walker->velocity.angular.z);
    float cadence =
        speed > 0.01f ? (0.4f + 0.42f * speed + 2.5f * fabsf(velocity.y)) / scale : 0.0f;
    gait->phase = fmodf(gait->phase + cadence * dt, 1.0f);
    // A foot stands for half a cycle, passing from one stride ahead to one behind.
    rw_vec3 stride = cadence > 0.0f ? rw_scale(velocity, 0.25f / cadence) : (rw_vec3){0};
    float blend = rw_min(dt / STRIDE_LAG, 1.0f);
    gait->stride = fit_stride(walker, rw_lerp(gait->stride, stride, blend));
    gait->lift += blend * (scale * rw_min(0.2f * speed, 0.06f) - gait->lift);
    if (cadence == 0.0f && rw_length(gait->stride) + gait->lift < 1e-4f) {
        gait->stride = (rw_vec3){0};
        gait->lift = 0.0f;
    }
    follow_ground(walker);
}
