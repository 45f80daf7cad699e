// A body already stops at walls, high steps and steep climbs. Of arm swing's preventions, that
// leaves the drops, which it must see before it is over them.
#include "teleop/parts.h"

// How far ahead of its middle a walker looks, at the reference height. It is within the hull.
#define TOES 0.12f

// The ground is sampled between these distances apart, and again beyond a crack this wide.
#define FINEST 0.04f
#define COARSEST 0.12f
#define CRACK 0.02f

// What is this high above the base ends the search: a drop behind a wall is no danger.
#define BARRIER_HEIGHT 0.3f

typedef struct search {
    rw_physics *physics;
    rw_filter filter;
    rw_vec3 direction;
    float above, below; // how far the ground may rise and fall from one sample to the next
} search;

static bool find_ground(const search *look, rw_vec3 *point) {
    rw_ray ray = {
        rw_v3(point->x, point->y, point->z + look->above), {0, 0, -1}, look->above + look->below};
    rw_hit hit;
    bool found = rw_physics_raycast(look->physics, ray, look->filter, &hit);
    point->z = found ? ray.origin.z - hit.distance : point->z;
    return found;
}

static bool finds_drop(const search *look, rw_vec3 point, float distance, float spacing) {
    rw_ray ahead = {rw_v3(point.x, point.y, point.z + BARRIER_HEIGHT), look->direction, distance};
    rw_hit hit;
    if (rw_physics_raycast(look->physics, ahead, look->filter, &hit) && hit.normal.z < 0.5f) {
        distance = hit.distance - 2.0f * CRACK;
    }
    if (distance <= 0.0f || !find_ground(look, &point)) {
        return false; // what is over the edge already must be free to come back
    }
    int samples = 1 + (int)(distance / spacing);
    for (int i = 0; i < samples; i++) {
        point =
            rw_add_scaled(point, look->direction, rw_min(spacing, distance - (float)i * spacing));
        rw_vec3 across = rw_add_scaled(point, look->direction, CRACK);
        if (!find_ground(look, &point) && !find_ground(look, &across)) {
            return true;
        }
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
    // Samples this far apart see a slope beyond the limit as a step. A walker's search is short, so
    // it takes at least one whole spacing.
    float spacing =
        rw_clamp(settings->max_step / rw_max(tanf(rw_min(settings->fall_angle, 1.5f)), 0.01f),
                 FINEST, COARSEST);
    search look = {replicant->scene->physics,
                   rw_filter_for((unsigned)settings->ground_layers, replicant->id), direction,
                   BARRIER_HEIGHT, settings->max_step};
    rw_pose base = rw_displaced_base(replicant, frame->control.displacement);
    if (!rw_has_wheels(replicant)) {
        return finds_drop(&look, base.position, distance + rw_max(TOES * physique->scale, spacing),
                          spacing);
    }
    // From each of the two wheels that lead.
    bool forwards = rw_dot(direction, rw_quat_axes(base.rotation).x) > 0.0f;
    const rw_vec3 *wheels = &physique->wheels[forwards ? RW_SIDE_COUNT : 0];
    distance += RW_CASTER_RADIUS;
    return finds_drop(&look, rw_transform(base, wheels[RW_LEFT]), distance, spacing) ||
           finds_drop(&look, rw_transform(base, wheels[RW_RIGHT]), distance, spacing);
}
