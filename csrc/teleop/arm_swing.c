#include "teleop/arm_swing.h"

#include "base/check.h"
#include "teleop/corrections.h"

void rw_arm_swing_init(rw_arm_swing *rig) {
    *rig = (rw_arm_swing){.settings = rw_swing_defaults(), .scale = 1.0f};
    rig->tokens = rig->settings.bucket_capacity;
}

static void teleport_here(rw_arm_swing *rig) {
    rw_swing_halt(&rig->swing);
    rig->is_placed = false;
    rig->fade = (rw_fade){0};
    rig->reason = RW_REASON_NONE;
    rig->response = RW_RESPONSE_NONE;
}

bool rw_arm_swing_configure(rw_arm_swing *rig, const rw_swing_settings *settings, rw_error *error) {
    if (!rw_swing_settings_check(settings, error)) {
        return false;
    }
    const rw_swing_settings *before = &rig->settings;
    rw_swing_reconfigure(&rig->swing, before, settings);
    if (before->preventions_paused > settings->preventions_paused ||
        before->angle_preventions_paused > settings->angle_preventions_paused ||
        before->height_adjustment_paused > settings->height_adjustment_paused ||
        before->ground_layers != settings->ground_layers) {
        teleport_here(rig);
    }
    bool is_full = rig->tokens >= rw_min(before->bucket_capacity, settings->bucket_capacity);
    rig->tokens = is_full ? settings->bucket_capacity : rig->tokens;
    rig->settings = *settings;
    return true;
}

bool rw_arm_swing_move(rw_arm_swing *rig, rw_vec3 position, float heading, float scale,
                       rw_error *error) {
    if (!rw_check_position(position, "position", error) ||
        !rw_check_angle(heading, "heading", error) ||
        !rw_check_range(scale, 0.01f, 100.0f, "scale", "", error)) {
        return false;
    }
    rw_quat turn = rw_quat_from_heading(heading - rig->heading);
    rig->offset = rw_scale(rw_rotate(turn, rig->offset), scale / rig->scale);
    rig->position = position;
    rig->heading = rw_wrap_angle(heading);
    rig->scale = scale;
    teleport_here(rig);
    return true;
}

void rw_arm_swing_rewind(rw_arm_swing *rig) {
    rw_start_fade(rig, RW_REASON_MANUAL);
}

static void place(rw_arm_swing *rig, const rw_surroundings *around) {
    rw_guard_reset(&rig->guard, around, rw_add(rig->position, rig->offset));
    float floor = rig->guard.knows_ground ? rig->guard.ground : rig->position.z;
    rw_vec3 here = rw_v3(rig->guard.head.x, rig->guard.head.y, floor);
    rw_stand_at(rig, around, here);
    rig->trail.count = 0;
    rw_trail_add(&rig->trail, &rig->settings, here);
    rig->is_placed = true;
}

static void follow_ground(rw_arm_swing *rig, const rw_surroundings *around, float dt) {
    if (!rig->guard.is_over_ground) {
        return;
    }
    rw_window_add(&rig->heights, rig->guard.ground, dt, rig->settings.height_time);
    float height = rw_window_mean(&rig->heights, 0.0f);
    rw_vec3 head = rw_v3(rig->guard.head.x, rig->guard.head.y, height + rig->offset.z);
    // Going over a drop, it stays up until the head will clear the edge.
    bool grazes = height < rig->position.z && rw_meets_wall(&rig->guard, around, head);
    if (rw_follows_ground(rig) && !grazes) {
        rig->position.z = height;
    }
}

// Whether swinging has just resumed a step away from the height that the rig was left at.
static bool needs_resync(const rw_arm_swing *rig, const rw_surroundings *around, bool swinging) {
    return swinging && !rig->was_swinging && rig->settings.height_only_while_swinging &&
           rw_follows_ground(rig) && rig->guard.knows_ground &&
           rw_step_fault(around, rig->guard.ground - rig->position.z) != RW_REASON_NONE;
}

// How far swinging moves the rig in this tick.
static rw_vec3 swing_move(rw_arm_swing *rig, const rw_surroundings *around, float dt) {
    if (rig->fade.phase != RW_FADE_NONE) {
        return (rw_vec3){0};
    }
    float distance = rw_swing_travel(&rig->swing, &rig->settings, around->scale, dt);
    bool swinging = rw_is_swinging(&rig->swing, &rig->settings);
    if (needs_resync(rig, around, swinging)) {
        rw_start_fade(rig, RW_REASON_HEIGHT_RESYNC);
        distance = 0.0f;
    }
    rig->was_swinging = swinging;
    return rw_scale(rw_rotate(rw_quat_from_heading(rig->heading), rig->swing.direction), distance);
}

static void tick(rw_arm_swing *rig, const rw_surroundings *around, float dt) {
    const rw_swing_settings *settings = &rig->settings;
    if (rw_fade_update(&rig->fade, settings, dt)) {
        rw_jump_in_the_dark(rig, around);
    }
    rw_vec3 move = swing_move(rig, around, dt);
    if (rig->fade.phase == RW_FADE_OUT) {
        return;
    }
    rig->tokens = rw_min(rig->tokens + settings->bucket_refill * dt, settings->bucket_capacity);
    if (rw_move_or_correct(rig, around, move, dt)) {
        follow_ground(rig, around, dt);
    }
}

static void run_ticks(rw_arm_swing *rig, const rw_surroundings *around, rw_vec3 offset, float dt) {
    if (rig->fade.phase == RW_FADE_NONE) {
        rig->reason = RW_REASON_NONE;
        rig->response = RW_RESPONSE_NONE;
    }
    rw_vec3 before = rig->offset;
    int count = rw_tick_count(dt);
    for (int i = 1; i <= count; i++) {
        rig->offset = i < count ? rw_lerp(before, offset, (float)i / (float)count) : offset;
        tick(rig, around, dt / (float)count);
    }
    if (rig->guard.is_trapped && rig->reason == RW_REASON_NONE) {
        rig->reason = RW_REASON_HEAD;
    }
}

bool rw_arm_swing_update(rw_arm_swing *rig, rw_physics *physics, rw_id ignored,
                         const rw_tracked *tracked, rw_error *error) {
    const rw_swing_settings *settings = &rig->settings;
    float dt = 0.0f;
    if (!rw_tracked_check(tracked, error) ||
        !rw_frame_clock_advance(&rig->clock, tracked->time, &dt, error)) {
        return false;
    }
    rw_swing_read(&rig->swing, settings, tracked, dt);
    if (tracked->head_tracked) {
        rw_trace_update(&rig->head, tracked->head.position, 0.0f, dt,
                        settings->reject_spikes ? RW_HEAD_SLACK : INFINITY);
    }
    if (!rig->head.known) {
        return true;
    }
    rw_surroundings around = {physics, settings, ignored,
                              settings->scale_with_rig ? rig->scale : 1.0f};
    rw_vec3 offset =
        rw_scale(rw_rotate(rw_quat_from_heading(rig->heading), rig->head.position), rig->scale);
    if (!rig->is_placed) {
        rig->offset = offset;
        place(rig, &around);
    }
    if (!tracked->head_tracked || dt > RW_LONGEST_FRAME) {
        rw_swing_drop(&rig->swing);
    }
    if (dt > 0.0f) {
        run_ticks(rig, &around, offset, rw_min(dt, RW_LONGEST_FRAME));
    }
    return true;
}
