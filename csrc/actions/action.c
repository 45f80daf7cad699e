#include "actions/action.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/check.h"

bool rw_check_journey(const rw_action_def *def, rw_error *error) {
    for (int i = 0; i < def->point_count && i < RW_MAX_PATROL_POINTS; i++) {
        if (!rw_check_position(def->points[i], "each waypoint", error)) {
            return false;
        }
    }
    bool patrols = def->kind == RW_PATROL;
    return rw_check_position(def->target.pose.position, "target", error) &&
           (!patrols || rw_check_range((float)def->point_count, 1.0f, RW_MAX_PATROL_POINTS,
                                       "the count of waypoints", "", error)) &&
           (patrols ? rw_check_range(def->amount, 0.0f, 1e6f, "pause", "s", error)
            : rw_works_joint(def->kind)
                ? rw_check_range(def->amount, 0.0f, 1.0f, "amount", "", error)
                : rw_check_angle(def->amount, "heading", error)) &&
           rw_check_range((float)def->sides, 1.0f, RW_BOTH_SIDES, "sides", "", error) &&
           rw_check_range(def->speed, 0.01f, 1e6f, "speed", "m/s", error) &&
           rw_check_range(def->turn_rate, 0.01f, 1e6f, "turn_speed", "rad/s", error) &&
           rw_check_range(def->arrived_at, 0.01f, 10.0f, "arrived_at", "m", error) &&
           rw_check_range(def->patience, 0.0f, 1e6f, "patience", "s", error) &&
           rw_check_range(def->duration, 0.0f, 600.0f, "reset_arms_duration", "s", error);
}

static bool is_journey_sound(const rw_action_def *def, const rw_journey *journey) {
    const rw_course *course = &journey->course;
    float most =
        rw_max(fabsf(course->done), rw_max(fabsf(course->rate), fabsf(course->origin.heading)));
    for (int i = 0; i < course->count; i++) {
        most = rw_max(most, rw_max(fabsf(course->legs[i].distance), fabsf(course->legs[i].turn)));
    }
    const rw_haul *haul = &journey->chore.haul;
    if (journey->stage == RW_JOURNEY_HAULING &&
        !(haul->count >= 2 && haul->done >= 0.0f && haul->done <= (float)(haul->count - 1) &&
          haul->rate >= 0.0f)) {
        return false;
    }
    rw_error error;
    return rw_check_journey(def, &error) && course->index <= course->count &&
           most <= RW_MAX_COORDINATE && rw_length(course->origin.position) < 1e6f &&
           (def->kind != RW_PATROL || journey->point < def->point_count);
}

bool rw_action_is_sound(const rw_action *action) {
    const rw_action_def *def = &action->def;
    const rw_arm_motion *motion = &action->errand.motion;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (rw_has_side(motion->sides, side) && motion->routes[side].count == 0) {
            return false;
        }
    }
    if (rw_is_journey(def->kind)) {
        return is_journey_sound(def, &action->journey);
    }
    return def->kind != RW_GIVE || def->other_sides == 1 || def->other_sides == 2;
}

const char *rw_hand_name(int side) {
    return side == RW_LEFT ? "the left hand" : "the right hand";
}

void rw_action_succeed(rw_action *action) {
    action->outcome.status = RW_SUCCESS;
}

void rw_action_fail(rw_action *action, rw_status status, const char *format, ...) {
    action->outcome.status = status;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(action->outcome.reason, sizeof action->outcome.reason, format, arguments);
    va_end(arguments);
}

float rw_progress_update(rw_progress *progress, float remaining, float least_gain, float dt) {
    if (remaining < progress->best - rw_clamp(0.2f * progress->best, 1e-4f, least_gain)) {
        *progress = (rw_progress){remaining, 0.0f};
    } else {
        progress->time += dt;
    }
    return progress->time;
}
