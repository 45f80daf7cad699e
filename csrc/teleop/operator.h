// An operator turns a person's tracked head and hands into a replicant's control record. It reads
// the world and writes nothing else, so what it drove replays from the records alone.
#ifndef RW_TELEOP_OPERATOR_H
#define RW_TELEOP_OPERATOR_H

#include "actions/driver.h"
#include "teleop/calibration.h"
#include "teleop/rewind.h"
#include "teleop/swing.h"

// A hand on a push rim.
typedef struct rw_rim_grip {
    int32_t holds;
    float speed; // over the ground, that the hand is turning the wheel at
    float drift; // the same, without its trembling
    float slip;  // metres by which the wheel has fallen behind the hand
} rw_rim_grip;

typedef struct rw_operator_hand {
    rw_trace trace; // in the play area, as are the next two
    rw_quat rotation;
    rw_vec3 spin;
    int32_t squeezes, pulls, pinches;
    rw_rim_grip rim;
    rw_id touched, held; // as of the latest frame
    float pulse;
} rw_operator_hand;

// All that an operator remembers. It is stored as its bytes, so its fields are four bytes wide.
// Read any of them, and change them only through the functions.
typedef struct rw_operator {
    rw_id id; // of its replicant
    rw_operator_settings settings;
    rw_swing_settings swing_settings;
    rw_calibration calibration;

    rw_frame_clock clock;
    float unstepped; // seconds of the latest frame that rw_operator_steps_due has not counted
    float owed;      // and those that it has, but which made no whole step

    int32_t sees_head;
    rw_pose eyes;  // as last seen, in the play area
    rw_trace head; // of its joint
    rw_operator_hand hands[RW_SIDE_COUNT];
    float floor; // the base's height, smoothed, so that a stair does not jolt the head

    int32_t is_stepping, is_turning; // a walker is catching up with the person
    int32_t has_snapped;             // the stick has not come back since a snap turn
    rw_swinger swing;
    rw_trail trail;
    rw_fade fade;
} rw_operator;

// With the defaults that suit this body.
void rw_operator_init(rw_operator *self, const rw_replicant *replicant);

bool rw_operator_configure(rw_operator *self, const rw_replicant *replicant,
                           const rw_operator_settings *settings, const rw_swing_settings *swing,
                           rw_error *error);

// As rw_calibrate. It recentres on `tracked`, or on the next frame if that is NULL.
bool rw_operator_calibrate(rw_operator *self, const rw_replicant *replicant,
                           const rw_tracked *tracked, float height, float arm_span, bool seated,
                           rw_error *error);

// The next frame that has a head becomes the upright pose, looking ahead.
void rw_operator_recentre(rw_operator *self);

// Starts a rewind to where the base was a little while ago.
void rw_operator_rewind(rw_operator *self);

// Checks the frame and writes the record, for the base and for each part that is tracked. It may be
// called any number of times between steps.
bool rw_operator_apply(rw_operator *self, rw_driver *driver, const rw_tracked *tracked,
                       rw_error *error);

// How many steps of `step` seconds bring the world up to the latest frame. Time beyond
// `longest` in one frame is dropped, so that a stall does not cause another.
int rw_operator_steps_due(rw_operator *self, float step, float longest);

// What the person should see. It holds as of the latest step or frame, whichever was later.
typedef struct rw_operator_view {
    rw_pose rig; // the play area's origin, in the world
    float scale; // of the play area
    rw_pose eyes;
    float fade; // from 0, clear, to 1, black: a rewind, or eyes in a wall
} rw_operator_view;

rw_operator_view rw_operator_look(const rw_operator *self, const rw_replicant *replicant);

// What a hand or its load is deepest in, or 0.
rw_id rw_hand_touch(rw_replicant *replicant, int side);

#endif
