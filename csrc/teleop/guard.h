// Arm swing's preventions. It follows a head through the world in short pieces, so that what it
// finds depends on the path and not on the frame rate.
#ifndef RW_TELEOP_GUARD_H
#define RW_TELEOP_GUARD_H

#include "teleop/rewind.h"

typedef enum rw_reason {
    RW_REASON_NONE,
    RW_REASON_CLIMBING,
    RW_REASON_FALLING,
    RW_REASON_STEP_UP,
    RW_REASON_STEP_DOWN,
    RW_REASON_HEIGHT_RESYNC,
    RW_REASON_HEAD,
    RW_REASON_WALL_WALK,
    RW_REASON_MANUAL
} rw_reason;

// What the checks are made against.
typedef struct rw_surroundings {
    rw_physics *physics;
    const rw_swing_settings *settings;
    rw_id ignored; // a body, or a replicant with what it holds; or 0
    float scale;   // of the settings that go with the rig's size
} rw_surroundings;

typedef struct rw_guard {
    rw_vec3 head; // the latest place that passed
    bool knows_ground, is_over_ground;
    float ground;    // the height of the latest hit; misses are ignored
    bool is_trapped; // in a wall with nowhere to go back to, so it may only get no deeper

    // Slopes are checked once a spacing.
    rw_vec3 mark; // the ground at the latest check
    bool mark_is_ground;
    int climbs, falls;   // in a row
    uint64_t wall_walks; // a bit for each recent check, the newest lowest
} rw_guard;

// Starts afresh at `head`, with no checks.
void rw_guard_reset(rw_guard *guard, const rw_surroundings *around, rw_vec3 head);

// Moves the guard's head towards `to`, saving checkpoints on `trail` unless that is NULL. It stops
// short of the first thing that is prevented, and says what that was.
rw_reason rw_guard_advance(rw_guard *guard, const rw_surroundings *around, rw_vec3 to,
                           rw_trail *trail);

// Whether a wall that counts is in the way of the guard's head.
bool rw_meets_wall(const rw_guard *guard, const rw_surroundings *around, rw_vec3 to);

// Whether a change in the ground's height is a step that is prevented, and which.
rw_reason rw_step_fault(const rw_surroundings *around, float rise);

// Whether a head could be put here without being corrected at once, over ground that is still
// near the height `floor`.
bool rw_is_safe_place(const rw_surroundings *around, rw_vec3 head, float floor);

// The longest piece that a move is cut into, in metres.
float rw_guard_stride(const rw_surroundings *around);

#endif
