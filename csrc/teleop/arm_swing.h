// Arm-swing locomotion for a bare rig, after Electric Night Owl's ArmSwinger. The rig is the play
// area's origin in the world. It reads the world's geometry, and changes nothing there.
#ifndef RW_TELEOP_ARM_SWING_H
#define RW_TELEOP_ARM_SWING_H

#include "teleop/guard.h"
#include "teleop/swing.h"

#define RW_FOOTPRINTS 12

// The floor under the head, some seconds of movement ago.
typedef struct rw_footprint {
    rw_vec3 place;
    float age;
} rw_footprint;

// A plain value: copy it to save it. Read any field, and change it only through the functions.
typedef struct rw_arm_swing {
    rw_swing_settings settings;
    rw_vec3 position;
    float heading, scale;

    rw_frame_clock clock;
    rw_swinger swing;
    rw_trace head;
    rw_vec3 offset; // from the rig to the head, in the world
    bool is_placed; // the guard has been started where the rig is

    rw_guard guard;
    rw_window heights;
    rw_footprint footprints[RW_FOOTPRINTS]; // newest first
    int footprint_count;
    rw_trail trail;

    // While swinging keeps pressing on after a push back, the rig stays put and does not bounce.
    rw_vec3 held_at;
    float held_gap; // to what it was pushed back from, or 0

    float tokens;
    rw_fade fade;
    bool was_swinging;
    rw_reason reason;     // why it is out of bounds, if it is
    rw_response response; // to that
} rw_arm_swing;

// At the origin, with the default settings.
void rw_arm_swing_init(rw_arm_swing *rig);

bool rw_arm_swing_configure(rw_arm_swing *rig, const rw_swing_settings *settings, rw_error *error);

// A teleport: it makes no checks, and ends any rewind.
bool rw_arm_swing_move(rw_arm_swing *rig, rw_vec3 position, float heading, float scale,
                       rw_error *error);

// Starts a rewind, whatever is paused or turned off.
void rw_arm_swing_rewind(rw_arm_swing *rig);

// Checks the frame. `ignored` is a body or replicant that is neither ground nor wall, or 0.
bool rw_arm_swing_update(rw_arm_swing *rig, rw_physics *physics, rw_id ignored,
                         const rw_tracked *tracked, rw_error *error);

#endif
