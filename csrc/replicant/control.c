#include "replicant/control.h"

#include <stdlib.h>

#include "base/check.h"
#include "base/memory.h"
#include "physics/physics.h"

// The furthest that one step's displacement may go, in metres. It is walked in short pieces.
#define MAX_DISPLACEMENT 20.0f

typedef struct counted_control {
    rw_control control;
    rw_references references;
} counted_control;

rw_control *rw_control_create(rw_error *error) {
    counted_control *counted = calloc(1, sizeof *counted);
    if (counted == NULL) {
        rw_fail_memory(error);
        return NULL;
    }
    atomic_init(&counted->references, 1);
    return &counted->control;
}

void rw_control_retain(rw_control *control) {
    rw_references_add(&((counted_control *)control)->references);
}

void rw_control_release(rw_control *control) {
    if (control != NULL && rw_references_drop(&((counted_control *)control)->references)) {
        free(control);
    }
}

rw_pose rw_overridden(const rw_control *control, int limb, rw_pose pose) {
    int mode = control->limb_modes[limb];
    rw_pose target = control->limb_targets[limb];
    if (mode == RW_LIMB_TARGET) {
        pose.position = target.position;
    }
    if ((mode == RW_LIMB_TARGET || mode == RW_LIMB_ORIENT) &&
        rw_rotation_is_given(target.rotation)) {
        pose.rotation = rw_quat_normalize(target.rotation);
    }
    return pose;
}

static bool check_finite(float value, const char *name, rw_error *error) {
    return isfinite(value) ||
           RW_FAIL(error, RW_ERROR_INVALID, "%s must be finite, not %g", name, value);
}

static bool check_base(const rw_control *control, bool has_wheels, rw_error *error) {
    if (control->base_mode == RW_BASE_TORQUE && !has_wheels) {
        return RW_FAIL(error, RW_ERROR_INVALID, "base_mode is torque, but a walker has no wheels");
    }
    if (control->base_mode != RW_BASE_VELOCITY && control->base_mode != RW_BASE_TORQUE) {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "base_mode must be 0 (velocity) or 1 (torque), not %d", control->base_mode);
    }
    if (control->brake < 0.0f) {
        return RW_FAIL(error, RW_ERROR_INVALID, "brake must be a torque of 0 N m or more, not %g",
                       control->brake);
    }
    rw_planar displacement = control->displacement;
    return check_finite(control->velocity.forward, "the forward velocity", error) &&
           check_finite(control->velocity.left, "the left velocity", error) &&
           check_finite(control->velocity.turn, "the turn velocity", error) &&
           check_finite(control->torques[RW_LEFT], "the left wheel's torque", error) &&
           check_finite(control->torques[RW_RIGHT], "the right wheel's torque", error) &&
           check_finite(control->brake, "brake", error) &&
           rw_check_angle(displacement.turn, "displacement's turn", error) &&
           rw_check_vector(rw_v3(displacement.forward, displacement.left, displacement.turn),
                           MAX_DISPLACEMENT, "displacement", "m", error);
}

const char *rw_limb_name(int limb) {
    static const char *const names[RW_LIMB_COUNT] = {
        "head",        "left_hand", "right_hand", "hips",      "chest",     "left_elbow",
        "right_elbow", "left_knee", "right_knee", "left_foot", "right_foot"};
    return names[limb];
}

static bool check_target(rw_pose target, const char *name, rw_error *error) {
    return rw_check_position(target.position, name, error) &&
           (!rw_rotation_is_given(target.rotation) ||
            rw_check_rotation(target.rotation, name, error));
}

static bool check_limb(const rw_control *control, int limb, rw_error *error) {
    const char *name = rw_limb_name(limb);
    int mode = control->limb_modes[limb];
    switch (mode) {
    case RW_LIMB_REST:
        return true;
    case RW_LIMB_TARGET:
        return check_target(control->limb_targets[limb], name, error);
    case RW_LIMB_CLIP:
        return control->clip != 0 ||
               RW_FAIL(error, RW_ERROR_INVALID, "%s follows a clip, but clip is 0", name);
    case RW_LIMB_ORIENT:
        return limb >= RW_LIMB_LEFT_ELBOW && limb <= RW_LIMB_RIGHT_KNEE
                   ? RW_FAIL(error, RW_ERROR_INVALID, "%s takes a position, not a rotation", name)
                   : rw_check_rotation(control->limb_targets[limb].rotation, name, error);
    default:
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "limb_modes[%d] is %d, not 0 (rest), 1 (target), 2 (clip) or 3 (orient)",
                       limb, mode);
    }
}

static bool check_limbs(const rw_control *control, int clip_count, rw_error *error) {
    for (int limb = 0; limb < RW_LIMB_COUNT; limb++) {
        if (!check_limb(control, limb, error)) {
            return false;
        }
    }
    if (control->clip < 0 || control->clip > clip_count) {
        return RW_FAIL(error, RW_ERROR_INVALID, "clip is %d, but the world has %d clips",
                       control->clip, clip_count);
    }
    return rw_check_range(control->clip_phase, 0.0f, 1.0f, "clip_phase", "", error) &&
           rw_check_range(control->clip_weight, 0.0f, 1.0f, "clip_weight", "", error);
}

static bool check_fingers(const float fingers[][RW_FINGER_ANGLES], int side, rw_error *error) {
    // Zero times what is not finite is NaN. Summing that by column needs no branch for each angle.
    float sums[RW_FINGER_ANGLES] = {0};
    for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
        for (int angle = 0; angle < RW_FINGER_ANGLES; angle++) {
            sums[angle] += 0.0f * fingers[finger][angle];
        }
    }
    return !isnan(sums[0] + sums[1] + sums[2] + sums[3]) ||
           RW_FAIL(error, RW_ERROR_INVALID, "%s's fingers must be finite",
                   rw_limb_name(rw_hand_limb(side)));
}

static bool check_hand(const rw_control *control, int side, rw_error *error) {
    return check_fingers(control->fingers[side], side, error) &&
           check_target(control->grip_pose[side], "grip_pose", error) &&
           rw_check_vector(control->release_velocity[side], RW_MAX_SPEED, "release_velocity", "m/s",
                           error);
}

bool rw_control_check(const rw_control *control, bool has_wheels, int clip_count, rw_error *error) {
    return check_base(control, has_wheels, error) && check_limbs(control, clip_count, error) &&
           check_hand(control, RW_LEFT, error) && check_hand(control, RW_RIGHT, error);
}
