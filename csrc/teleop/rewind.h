// What a rewind is made of: the safe places that someone has passed, and the fade that hides the
// jump back to one of them.
#ifndef RW_TELEOP_REWIND_H
#define RW_TELEOP_REWIND_H

#include "teleop/settings.h"

// Each checkpoint is the point on the floor that was under the head.
typedef struct rw_trail {
    int32_t count;
    rw_vec3 checkpoints[RW_MAX_CHECKPOINTS]; // newest first
} rw_trail;

void rw_trail_add(rw_trail *trail, const rw_swing_settings *settings, rw_vec3 place);

// The checkpoint that a rewind aims at: in a short trail, the oldest. The trail must have one.
int rw_trail_target(const rw_trail *trail, const rw_swing_settings *settings);

// Drops the checkpoints that are newer than this one, and returns it.
rw_vec3 rw_trail_go_back(rw_trail *trail, int checkpoint);

typedef enum rw_fade_phase {
    RW_FADE_NONE,
    RW_FADE_OUT,
    RW_FADE_IN
} rw_fade_phase;

// Start one by setting its phase to RW_FADE_OUT.
typedef struct rw_fade {
    int32_t phase; // an rw_fade_phase
    float level;   // from 0, clear, to 1, black
} rw_fade;

// Returns true at the one moment that it turns black.
bool rw_fade_update(rw_fade *fade, const rw_swing_settings *settings, float dt);

#endif
