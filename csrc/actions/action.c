#include "actions/action.h"

#include <stdarg.h>
#include <stdio.h>

bool rw_action_is_sound(const rw_action *action) {
    const rw_action_def *def = &action->def;
    const rw_arm_motion *motion = &action->errand.motion;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (rw_has_side(motion->sides, side) && motion->routes[side].count == 0) {
            return false;
        }
    }
    const rw_journey *journey = &action->journey;
    if (journey->course.index > journey->course.count ||
        (def->kind == RW_PATROL && journey->point >= def->point_count)) {
        return false;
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
