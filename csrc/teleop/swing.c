#include "teleop/swing.h"

#include "ik/smoothing.h"

// The sudden rise in a hand's speed that is believed at once, in m/s.
#define HAND_SLACK 0.25f

rw_vec3 rw_pointing(rw_quat rotation, rw_vec3 fallback) {
    // What points at the sky has its back to where it came from, and that decides.
    rw_axes axes = rw_quat_axes(rw_quat_normalize(rotation));
    // The cosine of its roll away from upside down. A palm may face a little past the floor.
    float inverted = -axes.z.z / rw_max(rw_length(rw_horizontal(axes.x)), 1e-3f);
    float tipped = rw_max(rw_ease(fabsf(axes.x.z), 0.87f, 1.0f), rw_ease(inverted, 0.5f, 0.9f));
    rw_vec3 level = rw_horizontal(rw_add_scaled(axes.x, axes.z, -4.0f * tipped * axes.x.z));
    return rw_length(level) > 1e-3f ? rw_normalize_or(level, fallback) : fallback;
}

static void choose_hands(rw_swinger *swing, int mode) {
    bool left = swing->pressed[RW_LEFT], right = swing->pressed[RW_RIGHT];
    if (mode == RW_SWING_EXCLUSIVE) {
        bool right_was_first = swing->in_use[RW_RIGHT] && !swing->in_use[RW_LEFT];
        right = right && (right_was_first || !left);
        left = left && !right;
    } else if (mode != RW_SWING_SAME_HAND) {
        left = right =
            (left || mode == RW_SWING_RIGHT_BUTTON) && (right || mode == RW_SWING_LEFT_BUTTON);
    }
    swing->in_use[RW_LEFT] = left && swing->hands[RW_LEFT].known;
    swing->in_use[RW_RIGHT] = right && swing->hands[RW_RIGHT].known;
}

static bool is_held(const rw_swinger *swing) {
    return swing->in_use[RW_LEFT] || swing->in_use[RW_RIGHT];
}

static void steer(rw_swinger *swing, const rw_tracked *tracked) {
    // With one hand in use, these are the same.
    rw_quat first = tracked->hands[swing->in_use[RW_LEFT] ? RW_LEFT : RW_RIGHT].pose.rotation;
    rw_quat second = tracked->hands[swing->in_use[RW_RIGHT] ? RW_RIGHT : RW_LEFT].pose.rotation;
    rw_quat halfway = rw_quat_blend(rw_quat_normalize(first), rw_quat_normalize(second), 0.5f);
    swing->direction = rw_pointing(halfway, swing->direction);
}

static float respond(const rw_swing_settings *settings, float hand_speed) {
    const rw_curve *curve = &settings->curve;
    float share = rw_min(hand_speed / settings->full_hand_speed, 1.0f);
    if (!settings->use_curve) {
        return share;
    }
    float place = share * (float)(curve->count - 1);
    int below = (int)rw_min(place, (float)(curve->count - 2));
    return rw_mix(curve->points[below], curve->points[below + 1], place - (float)below);
}

// As a share of the top speed.
static float raw_speed(const rw_swinger *swing, const rw_swing_settings *settings) {
    float sum = 0.0f;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (swing->in_use[side]) {
            sum += respond(settings, rw_length(swing->hands[side].velocity));
        }
    }
    bool both = swing->in_use[RW_LEFT] && swing->in_use[RW_RIGHT];
    return sum * (both ? 0.5f * settings->two_hand_gain : settings->one_hand_gain);
}

void rw_swing_read(rw_swinger *swing, const rw_swing_settings *settings, const rw_tracked *tracked,
                   float dt) {
    bool waited =
        is_held(swing) && (swing->hands[RW_LEFT].in_doubt || swing->hands[RW_RIGHT].in_doubt);
    float before = waited ? raw_speed(swing, settings) : 0.0f;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        const rw_tracked_hand *hand = &tracked->hands[side];
        swing->pressed[side] = rw_is_pressed(hand, settings->button, swing->pressed[side]);
        if (hand->tracked) {
            rw_trace_update(&swing->hands[side], hand->pose.position, hand->age, dt,
                            settings->reject_spikes ? HAND_SLACK : INFINITY);
        } else {
            swing->hands[side] = (rw_trace){0};
        }
    }
    choose_hands(swing, settings->mode);
    if (is_held(swing)) {
        steer(swing, tracked);
    }
    // A frame that was spent waiting on a sample is made up for. It is longer at a lower rate.
    swing->owed = waited ? rw_max(raw_speed(swing, settings) - before, 0.0f) * dt : 0.0f;
}

static float smoothed_speed(rw_swinger *swing, const rw_swing_settings *settings, float dt) {
    if (!is_held(swing) || !settings->smoothing) {
        swing->speeds.count = 0;
        return is_held(swing) ? raw_speed(swing, settings) : 0.0f;
    }
    rw_window_add(&swing->speeds, raw_speed(swing, settings), dt, settings->smoothing_time);
    int mode = settings->smoothing_mode;
    return mode == RW_SMOOTH_LOWEST
               ? rw_window_least(&swing->speeds)
               : rw_window_mean(&swing->speeds, mode == RW_SMOOTH_MEAN ? 0.0f : RW_TICK);
}

static bool is_allowed(const rw_swing_settings *settings) {
    return settings->enabled && !settings->swinging_paused;
}

float rw_swing_travel(rw_swinger *swing, const rw_swing_settings *settings, float scale, float dt) {
    if (!is_allowed(settings)) {
        rw_swing_halt(swing);
        return 0.0f;
    }
    bool held = is_held(swing);
    float top = settings->top_speed * scale, driven = top * smoothed_speed(swing, settings, dt);
    float before = (held ? settings->moving_inertia : settings->stopping_inertia)
                       ? rw_min(swing->speed, top)
                       : 0.0f;
    float slowing = top / (held ? settings->moving_inertia_time : settings->stopping_inertia_time);
    float after = rw_max(before - slowing * dt, 0.0f);
    swing->speed = rw_max(driven, after);
    // Coasting is integrated exactly, so that it goes as far at any rate.
    float coasted = 0.5f * (before + after) * rw_min(dt, before / slowing);
    float distance = rw_max(driven * dt, coasted) + top * swing->owed;
    swing->owed = 0.0f;
    return distance;
}

void rw_swing_halt(rw_swinger *swing) {
    swing->speed = swing->owed = 0.0f;
    swing->speeds.count = 0;
}

void rw_swing_drop(rw_swinger *swing) {
    rw_swing_halt(swing);
    swing->in_use[RW_LEFT] = swing->in_use[RW_RIGHT] = false;
}

void rw_swing_reconfigure(rw_swinger *swing, const rw_swing_settings *before,
                          const rw_swing_settings *after) {
    if (before->mode != after->mode || before->smoothing_mode != after->smoothing_mode) {
        swing->speeds.count = 0;
    }
    if (is_allowed(before) != is_allowed(after) ||
        before->moving_inertia != after->moving_inertia ||
        before->stopping_inertia != after->stopping_inertia) {
        rw_swing_halt(swing);
    }
}

bool rw_is_swinging(const rw_swinger *swing, const rw_swing_settings *settings) {
    return is_allowed(settings) && (is_held(swing) || swing->speed > 0.0f);
}
