// animate: plays a clip, and moves a walker's base as the performer moved.
#include "actions/controllers.h"
#include "actions/rules.h"
#include "base/check.h"
#include "ik/playback.h"
#include "ik/smoothing.h"

bool rw_check_animation(const rw_action_def *def, rw_error *error) {
    return rw_check_range(def->duration, 0.0f, 600.0f, "blend", "s", error) &&
           rw_check_range(def->speed, 0.01f, 100.0f, "speed", "", error) &&
           rw_check_range(def->amount, 0.0f, INFINITY, "duration", "s", error);
}

static bool check(const rw_driver *driver, const rw_action_def *def, rw_error *error) {
    if (def->clip < 1 || def->clip > driver->replicant->scene->clip_count) {
        return RW_FAIL(error, RW_ERROR_INVALID, "the world has no clip %d", def->clip);
    }
    return rw_check_animation(def, error);
}

static const rw_clip *clip_of(const rw_driver *driver, const rw_action *action) {
    return driver->replicant->scene->clips[action->def.clip - 1];
}

// A hand that holds something goes on carrying it.
static void start(const rw_driver *driver, rw_action *action, const rw_action *previous) {
    const rw_replicant *replicant = driver->replicant;
    bool whole = !action->def.upper_body && !rw_has_wheels(replicant);
    action->channels =
        RW_CHANNEL_CLIP | (whole ? RW_CHANNEL_BASE | RW_CHANNEL_LIMBS
                                 : RW_CHANNEL_HEAD | 1U << RW_LIMB_CHEST | RW_CHANNEL_ARMS);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (replicant->grips[side].load != NULL) {
            action->channels &= ~rw_arm_channels(side);
        }
    }
    if (previous != NULL && previous->def.clip == action->def.clip) {
        rw_refuse_repeat(driver, action, previous);
    }
}

// In seconds; infinite for a loop that is given no end.
static float length_of(const rw_driver *driver, const rw_action *action) {
    const rw_clip *clip = clip_of(driver, action);
    float whole = rw_clip_info(clip)->loops ? INFINITY : rw_clip_duration(clip) / action->def.speed;
    return rw_min(whole, action->def.amount);
}

static float phase_at(const rw_driver *driver, const rw_action *action, int steps) {
    const rw_clip *clip = clip_of(driver, action);
    double laps =
        (double)steps * driver->replicant->scene->dt * action->def.speed / rw_clip_duration(clip);
    return (float)(rw_clip_info(clip)->loops ? fmod(laps, 1.0) : fmin(laps, 1.0));
}

static void set_modes(rw_control *control, unsigned channels, rw_limb_mode mode) {
    for (int limb = 0; limb < RW_LIMB_COUNT; limb++) {
        if ((channels >> limb & 1U) != 0) {
            control->limb_modes[limb] = (int32_t)mode;
        }
    }
    if ((channels & RW_CHANNEL_BASE) != 0) {
        control->base_mode = RW_BASE_VELOCITY;
        control->velocity = (rw_planar){0};
    }
}

static void before_step(rw_driver *driver, rw_action *action) {
    const rw_replicant *replicant = driver->replicant;
    rw_control *control = replicant->control;
    float dt = replicant->scene->dt, time = (float)(action->steps + 1) * dt;
    float length = length_of(driver, action), blend = rw_min(action->def.duration, 0.5f * length);
    set_modes(control, action->channels, RW_LIMB_CLIP);
    control->clip = action->def.clip;
    control->clip_phase = phase_at(driver, action, action->steps + 1);
    control->clip_weight = blend > 0.0f ? rw_ease(rw_min(time, length - time), 0.0f, blend) : 1.0f;
    if ((action->channels & RW_CHANNEL_BASE) != 0) {
        rw_root_motion moved =
            rw_playback_motion(clip_of(driver, action), &replicant->physique.skeleton,
                               phase_at(driver, action, action->steps), control->clip_phase);
        // A walker's velocity is along its heading half way through the step's turn.
        rw_vec3 shift = rw_unrotate(rw_quat_from_heading(0.5f * moved.turn), moved.shift);
        control->velocity = (rw_planar){shift.x / dt, shift.y / dt, moved.turn / dt};
    }
}

static void after_step(rw_driver *driver, rw_action *action) {
    float time = (float)action->steps * driver->replicant->scene->dt;
    if (!rw_end_on_collision(driver, action) && time + 1e-5f >= length_of(driver, action)) {
        rw_action_succeed(action);
    }
}

static void finish(rw_driver *driver, const rw_action *action) {
    rw_control *control = driver->replicant->control;
    unsigned following = action->channels;
    for (int limb = 0; limb < RW_LIMB_COUNT; limb++) {
        following |= (unsigned)(control->limb_modes[limb] == RW_LIMB_CLIP) << limb;
    }
    set_modes(control, following, RW_LIMB_REST);
    control->clip = 0;
    control->clip_phase = control->clip_weight = 0.0f;
}

const rw_controller rw_animate_controller = {check, start, before_step, after_step, finish};
