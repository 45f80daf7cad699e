// A body already stops at walls, high steps and steep climbs. Of arm swing's preventions, that
// leaves the drops, which it must see before it is over them.
#include "teleop/parts.h"

// How far ahead of its middle a walker looks, at the reference height. It is within the hull.
#define TOES 0.12f

// The ground is sampled this far apart, and again beyond a crack this wide.
#define SPACING 0.04f
#define CRACK 0.02f

// What is this high above the base ends the search: a drop behind a wall is no danger.
#define BARRIER_HEIGHT 0.3f

typedef struct search {
    rw_physics *physics;
    rw_filter filter;
    rw_vec3 direction;
    const rw_swing_settings *settings;
} search;

// Puts `point` on the ground, unless that is a step or more below it.
static bool find_ground(const search *look, rw_vec3 *point, rw_hit *hit) {
    rw_vec3 origin = rw_v3(point->x, point->y, point->z + BARRIER_HEIGHT);
    rw_ray ray = {origin, {0, 0, -1}, BARRIER_HEIGHT + look->settings->max_step};
    bool found = rw_physics_raycast(look->physics, ray, look->filter, hit);
    point->z = found ? origin.z - hit->distance : point->z;
    return found;
}

static bool is_steep_descent(const search *look, rw_vec3 normal) {
    return rw_atan2(rw_dot(normal, look->direction), normal.z) > look->settings->fall_angle + 1e-4f;
}

static bool finds_drop(const search *look, rw_vec3 point, float distance) {
    rw_ray ahead = {rw_v3(point.x, point.y, point.z + BARRIER_HEIGHT), look->direction, distance};
    rw_hit hit;
    if (rw_physics_raycast(look->physics, ahead, look->filter, &hit) && hit.normal.z < 0.5f) {
        distance = hit.distance - 2.0f * CRACK;
    }
    if (distance <= 0.0f || !find_ground(look, &point, &hit)) {
        return false; // what is over the edge already must be free to come back
    }
    bool was_steep = false; // one steep sample may be only a stair's rounded nose
    int samples = 1 + (int)(distance / SPACING);
    for (int i = 0; i < samples; i++) {
        point = rw_add_scaled(point, look->direction, distance / (float)samples);
        rw_vec3 across = rw_add_scaled(point, look->direction, CRACK);
        if (!find_ground(look, &point, &hit) && !find_ground(look, &across, &hit)) {
            return true;
        }
        bool is_steep = is_steep_descent(look, hit.normal);
        if (is_steep && was_steep) {
            return true;
        }
        was_steep = is_steep;
    }
    return false;
}

bool rw_meets_drop(const rw_operator_frame *frame, rw_vec3 direction, float distance) {
    const rw_swing_settings *settings = &frame->self->swing_settings;
    const rw_replicant *replicant = frame->replicant;
    const rw_physique *physique = &replicant->physique;
    if (frame->self->settings.locomotion != RW_LOCOMOTION_ARM_SWING || !settings->prevent_falling ||
        settings->preventions_paused) {
        return false;
    }
    search look = {replicant->scene->physics,
                   rw_filter_for((unsigned)settings->ground_layers, replicant->id), direction,
                   settings};
    rw_pose base = rw_displaced_base(replicant, frame->control.displacement);
    if (!rw_has_wheels(replicant)) {
        return finds_drop(&look, base.position, distance + TOES * physique->scale);
    }
    // From each of the two wheels that lead.
    bool forwards = rw_dot(direction, rw_quat_axes(base.rotation).x) > 0.0f;
    const rw_vec3 *wheels = &physique->wheels[forwards ? RW_SIDE_COUNT : 0];
    distance += RW_CASTER_RADIUS;
    return finds_drop(&look, rw_transform(base, wheels[RW_LEFT]), distance) ||
           finds_drop(&look, rw_transform(base, wheels[RW_RIGHT]), distance);
}
