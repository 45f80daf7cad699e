#include "teleop/guard.h"

// So that a ramp at exactly the limit passes, and a step of exactly the limit does not.
#define ANGLE_GRACE (0.005f * RW_DEGREE)
#define STEP_GRACE 1e-4f

// A smaller change of height between two checks is level.
#define LEVEL 1e-4f

#define STRIDE 0.025f

// A wild move takes longer pieces rather than more. The head is swept, so it skips no wall.
#define MOST_PIECES 2000.0f

typedef struct ground_hit {
    bool found;
    float height;
    rw_vec3 normal;
} ground_hit;

static rw_filter filter_of(const rw_surroundings *around, int32_t layers) {
    return rw_filter_for((unsigned)layers, around->ignored);
}

static ground_hit look_down(const rw_surroundings *around, rw_vec3 head) {
    rw_ray ray = {head, {0, 0, -1}, around->settings->ray_length * around->scale};
    rw_hit hit;
    if (!rw_physics_raycast(around->physics, ray,
                            filter_of(around, around->settings->ground_layers), &hit)) {
        return (ground_hit){.found = false};
    }
    return (ground_hit){true, head.z - hit.distance, hit.normal};
}

typedef struct wall_search {
    float most_upright; // the largest upward part of a wall's normal
    float depth;
} wall_search;

static void note_wall(void *context, const rw_contact *contact) {
    wall_search *search = context;
    if (contact->gap.normal.z <= search->most_upright) {
        search->depth = rw_max(search->depth, -contact->gap.distance);
    }
}

// How deep the head goes into any wall on its way between two points.
static float wall_depth(const rw_surroundings *around, rw_vec3 from, rw_vec3 to) {
    const rw_swing_settings *settings = around->settings;
    rw_shape swept = rw_distance(from, to) > 1e-4f ? rw_capsule(from, to, settings->head_radius)
                                                   : rw_sphere(to, settings->head_radius);
    wall_search search = {rw_cos(settings->wall_angle) + 1e-6f, 0.0f};
    rw_physics_contacts(around->physics, &swept, 1, 0.0f, filter_of(around, settings->wall_layers),
                        note_wall, &search);
    return search.depth;
}

static bool checks_walls(const rw_swing_settings *settings) {
    return settings->prevent_wall_clip && !settings->preventions_paused &&
           !settings->wall_clip_paused;
}

static bool checks_angles(const rw_swing_settings *settings) {
    return !settings->preventions_paused && !settings->angle_preventions_paused;
}

static bool is_in_wall(const rw_surroundings *around, rw_vec3 head) {
    return wall_depth(around, head, head) > 0.0f;
}

void rw_guard_reset(rw_guard *guard, const rw_surroundings *around, rw_vec3 head) {
    ground_hit ground = look_down(around, head);
    *guard = (rw_guard){.head = head,
                        .knows_ground = ground.found,
                        .is_over_ground = ground.found,
                        .ground = ground.height,
                        .is_trapped = checks_walls(around->settings) && is_in_wall(around, head),
                        .mark = {head.x, head.y, ground.height},
                        .mark_is_ground = ground.found};
}

rw_reason rw_step_fault(const rw_surroundings *around, float rise) {
    const rw_swing_settings *settings = around->settings;
    if (!checks_angles(settings) || fabsf(rise) < settings->max_step * around->scale - STEP_GRACE) {
        return RW_REASON_NONE;
    }
    if (rise > 0.0f) {
        return settings->prevent_climbing ? RW_REASON_STEP_UP : RW_REASON_NONE;
    }
    return settings->prevent_falling ? RW_REASON_STEP_DOWN : RW_REASON_NONE;
}

bool rw_is_safe_place(const rw_surroundings *around, rw_vec3 head, float floor) {
    ground_hit ground = look_down(around, head);
    return !(checks_walls(around->settings) && is_in_wall(around, head)) &&
           !(ground.found && rw_step_fault(around, ground.height - floor) != RW_REASON_NONE);
}

bool rw_meets_wall(const rw_guard *guard, const rw_surroundings *around, rw_vec3 to) {
    if (!checks_walls(around->settings)) {
        return false;
    }
    if (!guard->is_trapped) {
        return wall_depth(around, guard->head, to) > 0.0f;
    }
    rw_vec3 from = rw_v3(guard->head.x, guard->head.y, to.z);
    return wall_depth(around, to, to) > wall_depth(around, from, from) + 1e-5f;
}

// The ground between two checks, in radians.
typedef struct slopes {
    float along;  // positive uphill
    float across; // never negative
    float rise;   // in metres
} slopes;

static slopes slopes_to(const rw_guard *guard, rw_vec3 head, ground_hit ground) {
    if (!ground.found || !guard->mark_is_ground) {
        return (slopes){0};
    }
    // The surface's own normal gives what a second ray beside the path would, without the rounding.
    rw_vec3 run = rw_horizontal(rw_sub(head, guard->mark));
    float rise = ground.height - guard->mark.z;
    float sideways = rw_cross(rw_normalize_or(run, run), ground.normal).z;
    return (slopes){rw_atan2(rise, rw_length(run)), rw_atan2(fabsf(sideways), ground.normal.z),
                    rise};
}

static bool exceeds(float angle, float limit) {
    return angle > limit + ANGLE_GRACE;
}

static bool is_wall_walk(const rw_swing_settings *settings, slopes ground) {
    return fabsf(ground.rise) >= LEVEL && exceeds(ground.across, settings->climb_angle) &&
           (ground.rise > 0.0f || exceeds(ground.across, settings->fall_angle));
}

static int count_recent(uint64_t bits, int checks) {
    int count = 0;
    for (int i = 0; i < checks; i++) {
        count += (int)(bits >> i & 1U);
    }
    return count;
}

static rw_reason slope_fault(rw_guard *guard, const rw_swing_settings *settings, slopes ground) {
    bool checks = checks_angles(settings);
    bool climbs =
        checks && settings->prevent_climbing && exceeds(ground.along, settings->climb_angle);
    bool falls =
        checks && settings->prevent_falling && exceeds(-ground.along, settings->fall_angle);
    bool walks_wall = checks && settings->prevent_wall_walking && is_wall_walk(settings, ground);
    guard->climbs = climbs ? guard->climbs + 1 : 0;
    guard->falls = falls ? guard->falls + 1 : 0;
    guard->wall_walks = guard->wall_walks << 1 | walks_wall;
    if (guard->climbs >= settings->slope_checks || guard->falls >= settings->slope_checks) {
        return climbs ? RW_REASON_CLIMBING : RW_REASON_FALLING;
    }
    int needed = settings->wall_walk_checks;
    return walks_wall && count_recent(guard->wall_walks, 2 * needed) >= needed ? RW_REASON_WALL_WALK
                                                                               : RW_REASON_NONE;
}

static bool is_unsafe_slope(const rw_swing_settings *settings, slopes ground, float rise) {
    bool is_steep =
        settings->prevent_climbing && settings->prevent_falling &&
        exceeds(fabsf(ground.along), rw_min(settings->climb_angle, settings->fall_angle));
    bool is_on_wall =
        settings->prevent_wall_walking && fabsf(rise) >= LEVEL &&
        exceeds(ground.across, rise > 0.0f ? settings->climb_angle : settings->fall_angle);
    return (settings->skip_steep_checkpoints && is_steep) ||
           (settings->skip_wall_walk_checkpoints && is_on_wall);
}

static void save_checkpoint(const rw_guard *guard, const rw_surroundings *around, slopes ground,
                            rw_trail *trail) {
    float latest = trail->checkpoints[0].z, floor = guard->knows_ground ? guard->ground : latest;
    if (!is_unsafe_slope(around->settings, ground, floor - latest) &&
        !is_in_wall(around, guard->head)) {
        rw_trail_add(trail, around->settings, rw_v3(guard->head.x, guard->head.y, floor));
    }
}

static float spacing_of(const rw_surroundings *around) {
    return around->settings->checkpoint_spacing * around->scale;
}

static float distance_from_mark(const rw_guard *guard, rw_vec3 head) {
    return rw_length(rw_horizontal(rw_sub(head, guard->mark)));
}

static rw_reason take_piece(rw_guard *guard, const rw_surroundings *around, rw_vec3 to,
                            rw_trail *trail) {
    if (rw_meets_wall(guard, around, to)) {
        return RW_REASON_HEAD;
    }
    ground_hit ground = look_down(around, to);
    rw_reason fault = ground.found && guard->knows_ground
                          ? rw_step_fault(around, ground.height - guard->ground)
                          : RW_REASON_NONE;
    bool is_due = distance_from_mark(guard, to) >= 0.99f * spacing_of(around);
    slopes slope = is_due ? slopes_to(guard, to, ground) : (slopes){0};
    if (fault == RW_REASON_NONE && is_due) {
        fault = slope_fault(guard, around->settings, slope);
    }
    if (fault != RW_REASON_NONE) {
        return fault;
    }
    guard->head = to;
    guard->is_trapped =
        guard->is_trapped && checks_walls(around->settings) && is_in_wall(around, to);
    guard->is_over_ground = ground.found;
    guard->knows_ground |= ground.found;
    guard->ground = ground.found ? ground.height : guard->ground;
    if (is_due) {
        guard->mark = rw_v3(to.x, to.y, guard->ground);
        guard->mark_is_ground = ground.found;
    }
    if (is_due && trail != NULL) {
        save_checkpoint(guard, around, slope, trail);
    }
    return RW_REASON_NONE;
}

float rw_guard_stride(const rw_surroundings *around) {
    return STRIDE * around->scale;
}

rw_reason rw_guard_advance(rw_guard *guard, const rw_surroundings *around, rw_vec3 to,
                           rw_trail *trail) {
    rw_vec3 from = guard->head;
    float length = rw_length(rw_horizontal(rw_sub(to, from))), spacing = spacing_of(around);
    float shortest = rw_max(0.02f * spacing, length / MOST_PIECES), gone = 0.0f;
    rw_reason fault = RW_REASON_NONE;
    do {
        // A piece ends where a check is due, so the checks fall in the same places at any rate.
        float until_check = spacing - distance_from_mark(guard, guard->head);
        gone += rw_max(rw_min(rw_guard_stride(around), until_check), shortest);
        fault =
            take_piece(guard, around, gone < length ? rw_lerp(from, to, gone / length) : to, trail);
    } while (fault == RW_REASON_NONE && gone < length);
    return fault;
}
