#include "teleop/tracked.h"

#include <string.h>

#include "base/check.h"
#include "replicant/control.h"

// From the play area's origin, in metres. Anything further is in the wrong unit.
#define FURTHEST 100.0f

#define PRESSES 0.5f
#define LETS_GO 0.35f

static bool check_pose(rw_pose pose, const char *name, rw_error *error) {
    rw_error cause;
    return (rw_check_vector(pose.position, FURTHEST, "position", "m", &cause) &&
            rw_check_rotation(pose.rotation, "rotation", &cause)) ||
           RW_FAIL(error, RW_ERROR_INVALID, "%s's %.300s", name, cause.message);
}

bool rw_tracked_hand_check(const rw_tracked_hand *hand, rw_error *error) {
    if (!hand->tracked) {
        return true;
    }
    for (int joint = 0; hand->has_joints && joint < RW_HAND_JOINT_COUNT; joint++) {
        rw_pose pose = hand->joints[joint];
        pose.rotation = rw_rotation_is_given(pose.rotation) ? pose.rotation : rw_quat_identity();
        if (!check_pose(pose, "a finger joint", error)) {
            return false;
        }
    }
    return check_pose(hand->pose, "a hand", error) &&
           rw_check_range(hand->age, 0.0f, 1.0f, "age", "s", error) &&
           rw_check_range(hand->squeeze, 0.0f, 1.0f, "squeeze", "", error) &&
           rw_check_range(hand->trigger, 0.0f, 1.0f, "trigger", "", error) &&
           rw_check_range(hand->stick[0], -1.0f, 1.0f, "stick", "", error) &&
           rw_check_range(hand->stick[1], -1.0f, 1.0f, "stick", "", error) &&
           (hand->buttons >> RW_BUTTON_COUNT == 0 ||
            RW_FAIL(error, RW_ERROR_INVALID, "buttons has only %d bits, so it cannot be %u",
                    RW_BUTTON_COUNT, hand->buttons));
}

bool rw_tracked_check(const rw_tracked *tracked, rw_error *error) {
    if (!(fabs(tracked->time) < 1e12)) {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "time must be in seconds, finite and within 1e12 of zero, not %g",
                       tracked->time);
    }
    return (!tracked->head_tracked || check_pose(tracked->head, "the head", error)) &&
           rw_tracked_hand_check(&tracked->hands[RW_LEFT], error) &&
           rw_tracked_hand_check(&tracked->hands[RW_RIGHT], error);
}

bool rw_is_pressed(const rw_tracked_hand *hand, int button, bool was_pressed) {
    float level = button == RW_BUTTON_GRIP      ? hand->squeeze
                  : button == RW_BUTTON_TRIGGER ? hand->trigger
                                                : 0.0f;
    return hand->tracked &&
           ((hand->buttons >> button & 1U) != 0 || level >= (was_pressed ? LETS_GO : PRESSES));
}

bool rw_frame_clock_advance(rw_frame_clock *clock, double time, float *dt, rw_error *error) {
    double latest = time;
    if (clock->started) {
        memcpy(&latest, clock->time, sizeof latest);
    }
    if (!(time >= latest)) {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "time must not run backwards, but %.6f s follows %.6f s", time, latest);
    }
    *dt = (float)fmin(time - latest, 1e6);
    clock->started = true;
    memcpy(clock->time, &time, sizeof time);
    return true;
}
