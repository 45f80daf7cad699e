// How fast, and which way, a person's swinging arms ask to go. It knows nothing of the world.
#ifndef RW_TELEOP_SWING_H
#define RW_TELEOP_SWING_H

#include "teleop/settings.h"
#include "teleop/trace.h"
#include "teleop/window.h"

// All zeros is at rest.
typedef struct rw_swinger {
    rw_trace hands[RW_SIDE_COUNT];
    int32_t pressed[RW_SIDE_COUNT], in_use[RW_SIDE_COUNT];
    rw_window speeds;
    float speed;
    float owed;        // seconds at the top speed
    rw_vec3 direction; // level, in the play area, and of unit length once a hand has steered
} rw_swinger;

// Once a frame, even while nothing may move, so that resuming causes no jump.
void rw_swing_read(rw_swinger *swing, const rw_swing_settings *settings, const rw_tracked *tracked,
                   float dt);

// The metres travelled in `dt`, which is at most a tick. `scale` multiplies the top speed.
float rw_swing_travel(rw_swinger *swing, const rw_swing_settings *settings, float scale, float dt);

// Forgets its speed, and what it was smoothing.
void rw_swing_halt(rw_swinger *swing);

// Also treats the buttons as released until the next frame is read.
void rw_swing_drop(rw_swinger *swing);

// Call it when the settings change.
void rw_swing_reconfigure(rw_swinger *swing, const rw_swing_settings *before,
                          const rw_swing_settings *after);

// The settings allow it, and a button is held or it is coasting.
bool rw_is_swinging(const rw_swinger *swing, const rw_swing_settings *settings);

// How many ticks a frame is cut into.
static inline int rw_tick_count(float dt) {
    return 1 + (int)(0.99f * dt / RW_TICK);
}

// The level unit vector along which a hand or head points, or `fallback`. Tipping it past the
// vertical does not reverse it.
rw_vec3 rw_pointing(rw_quat rotation, rw_vec3 fallback);

#endif
