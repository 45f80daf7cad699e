#include "teleop/corrections.h"

#include <string.h>

// A push back undoes this many seconds of swinging.
#define UNDONE (4.0f * RW_TICK)

// Closer footprints are merged, so that they span that time at any frame rate.
#define FOOTPRINT_INTERVAL (UNDONE / (RW_FOOTPRINTS - 3))

// Swinging more slowly than this, in m/s, is not pressing on.
#define PRESSING_SPEED 0.1f

bool rw_follows_ground(const rw_arm_swing *rig) {
    const rw_swing_settings *settings = &rig->settings;
    return !settings->height_adjustment_paused &&
           (!settings->height_only_while_swinging || rw_is_swinging(&rig->swing, settings));
}

static rw_vec3 head_over(const rw_arm_swing *rig, rw_vec3 place) {
    place.z = (rw_follows_ground(rig) ? place.z : rig->position.z) + rig->offset.z;
    return place;
}

static rw_vec3 place_of_guard(const rw_arm_swing *rig) {
    const rw_guard *guard = &rig->guard;
    return rw_v3(guard->head.x, guard->head.y,
                 guard->knows_ground ? guard->ground : rig->position.z);
}

static bool is_safe(const rw_arm_swing *rig, const rw_surroundings *around, rw_vec3 place) {
    return rw_is_safe_place(around, head_over(rig, place), place.z);
}

// Slides the rig so that the head is where the guard let it get to.
static void hold_head(rw_arm_swing *rig) {
    rig->position.x = rig->guard.head.x - rig->offset.x;
    rig->position.y = rig->guard.head.y - rig->offset.y;
}

void rw_stand_at(rw_arm_swing *rig, const rw_surroundings *around, rw_vec3 place) {
    rw_vec3 head = head_over(rig, place);
    rw_guard_reset(&rig->guard, around, head);
    hold_head(rig);
    rig->position.z = rw_follows_ground(rig) ? place.z : rig->position.z;
    rig->heights.count = 0;
    rig->footprints[0] = (rw_footprint){place, 0.0f};
    rig->footprint_count = 1;
    rig->held_gap = 0.0f;
}

static void leave_footprint(rw_arm_swing *rig, float duration) {
    rw_footprint *prints = rig->footprints;
    if (rig->footprint_count < 2 || prints[1].age >= FOOTPRINT_INTERVAL) {
        rig->footprint_count += rig->footprint_count < RW_FOOTPRINTS;
        memmove(&prints[1], prints, (size_t)(rig->footprint_count - 1) * sizeof *prints);
    }
    prints[0] = (rw_footprint){place_of_guard(rig), 0.0f};
    for (int i = 1; i < rig->footprint_count; i++) {
        prints[i].age += duration;
    }
}

// Where the head was `age` ago, or the nearest safe place before that.
static bool find_footprint(const rw_arm_swing *rig, const rw_surroundings *around, float age,
                           rw_vec3 *place) {
    const rw_footprint *prints = rig->footprints;
    int older = 0;
    while (older + 1 < rig->footprint_count && prints[older].age < age) {
        older++;
    }
    *place = prints[older].place;
    if (older > 0 && prints[older].age > age) {
        const rw_footprint *newer = &prints[older - 1];
        *place =
            rw_lerp(newer->place, *place, (age - newer->age) / (prints[older].age - newer->age));
    }
    while (!is_safe(rig, around, *place)) {
        if (older == rig->footprint_count) {
            return false;
        }
        *place = prints[older++].place;
    }
    return true;
}

// The checkpoint that a rewind aims at if that is still safe, or else an older one, or else a newer
// one; -1 if none is.
static int find_checkpoint(const rw_arm_swing *rig, const rw_surroundings *around) {
    const rw_trail *trail = &rig->trail;
    int target = rw_trail_target(trail, &rig->settings);
    for (int tried = target; tried < target + trail->count; tried++) {
        int checkpoint = tried < trail->count ? tried : target - 1 - (tried - trail->count);
        if (is_safe(rig, around, trail->checkpoints[checkpoint])) {
            return checkpoint;
        }
    }
    return -1;
}

void rw_start_fade(rw_arm_swing *rig, rw_reason reason) {
    rw_swing_halt(&rig->swing);
    rig->fade.phase = RW_FADE_OUT;
    rig->reason = reason;
    rig->response = RW_RESPONSE_REWIND;
}

void rw_jump_in_the_dark(rw_arm_swing *rig, const rw_surroundings *around) {
    bool resyncs = rig->reason == RW_REASON_HEIGHT_RESYNC;
    int checkpoint = resyncs ? -1 : find_checkpoint(rig, around);
    rw_vec3 place =
        checkpoint >= 0 ? rw_trail_go_back(&rig->trail, checkpoint) : place_of_guard(rig);
    rig->position.z = resyncs ? place.z : rig->position.z;
    rw_stand_at(rig, around, place);
}

static rw_response response_to(const rw_swing_settings *settings, rw_reason reason) {
    switch (reason) {
    case RW_REASON_HEAD:
        return (rw_response)settings->wall_response;
    case RW_REASON_STEP_UP:
        return (rw_response)settings->step_up_response;
    case RW_REASON_STEP_DOWN:
        return (rw_response)settings->step_down_response;
    default:
        return RW_RESPONSE_REWIND;
    }
}

// A token buys a tick of pushing back. An empty bucket buys none, and is filled again.
static bool pay(rw_arm_swing *rig, float dt) {
    float cost = rig->settings.bucket ? rw_min(dt / RW_TICK, 1.0f) : 0.0f;
    bool can_pay = rig->tokens >= cost;
    rig->tokens = can_pay ? rig->tokens - cost : rig->settings.bucket_capacity;
    return can_pay;
}

static bool push_back(rw_arm_swing *rig, const rw_surroundings *around, float dt) {
    rw_vec3 place, contact = rig->guard.head;
    if (!find_footprint(rig, around, rig->was_swinging ? UNDONE : dt, &place) || !pay(rig, dt)) {
        return false;
    }
    float gap = rw_length(rw_horizontal(rw_sub(contact, place))) + 2.0f * rw_guard_stride(around);
    gap = rw_max(gap, rig->held_gap);
    rw_stand_at(rig, around, place);
    rw_swing_halt(&rig->swing);
    rig->held_at = place;
    rig->held_gap = gap;
    rig->response = RW_RESPONSE_PUSH_BACK;
    return true;
}

static void correct(rw_arm_swing *rig, const rw_surroundings *around, rw_reason reason, float dt) {
    hold_head(rig);
    if (rig->fade.phase == RW_FADE_IN || (rig->guard.is_trapped && reason == RW_REASON_HEAD)) {
        return; // holding the head back is enough
    }
    rig->reason = reason;
    if (response_to(&rig->settings, reason) == RW_RESPONSE_PUSH_BACK &&
        push_back(rig, around, dt)) {
        return;
    }
    if (find_checkpoint(rig, around) >= 0 || is_safe(rig, around, place_of_guard(rig))) {
        rw_start_fade(rig, reason);
    } else {
        // No rewind would help, so this place is accepted and the person can walk out of it.
        rw_stand_at(rig, around, place_of_guard(rig));
    }
}

// Whether the move heads for what the rig was just pushed back from.
static rw_reason fault_ahead(rw_arm_swing *rig, const rw_surroundings *around, rw_vec3 move,
                             float dt) {
    rw_guard trial = rig->guard;
    float drift = rw_length(rw_horizontal(rw_sub(trial.head, rig->held_at)));
    if (!rig->was_swinging || drift > 2.0f * rw_guard_stride(around)) {
        rig->held_gap = 0.0f;
    }
    if (rig->held_gap == 0.0f || rw_length(move) < PRESSING_SPEED * around->scale * dt) {
        return RW_REASON_NONE;
    }
    rw_vec3 ahead = rw_add_scaled(trial.head, rw_normalize_or(move, move), rig->held_gap);
    return rw_guard_advance(&trial, around, ahead, NULL);
}

bool rw_move_or_correct(rw_arm_swing *rig, const rw_surroundings *around, rw_vec3 move, float dt) {
    rw_vec3 from = rig->guard.head, to = rw_add(rw_add(rig->position, move), rig->offset);
    rw_reason fault = fault_ahead(rig, around, move, dt);
    if (fault == RW_REASON_NONE) {
        fault = rw_guard_advance(&rig->guard, around, to, &rig->trail);
    }
    float gone = rw_length(rw_horizontal(rw_sub(rig->guard.head, from)));
    if (gone > 1e-6f) {
        leave_footprint(rig, dt * gone / rw_max(rw_length(rw_horizontal(rw_sub(to, from))), gone));
    }
    if (fault != RW_REASON_NONE) {
        correct(rig, around, fault, dt);
        return false;
    }
    rig->position = rw_add(rig->position, move);
    return true;
}
