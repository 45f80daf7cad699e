// A whole body from its head and hands, over time: the trunk's estimate, stepping feet and the
// solver. docs/tracker.md explains it.
#ifndef RW_IK_TRACKER_H
#define RW_IK_TRACKER_H

#include "ik/tracker_legs.h"

// A chair: where it holds the hips and the ankles.
typedef struct rw_tracker_seat {
    rw_pose hips, ankles[RW_SIDE_COUNT];
} rw_tracker_seat;

typedef struct rw_tracker_input {
    rw_pose head;
    rw_ik_target hands[RW_SIDE_COUNT]; // a weight of 1 if tracked, and 0 if not
    float floor;                       // its height; it is level
    const rw_tracker_seat *seat;       // NULL for a body on its feet
} rw_tracker_input;

// A plain value with no padding.
typedef struct rw_tracker {
    rw_trunk trunk;
    rw_tracker_legs legs;
    // The input as of the latest tick. A lost hand goes with the head while its weight fades.
    rw_pose head;
    rw_ik_target hands[RW_SIDE_COUNT];
    float floor;
    float since_tick;
} rw_tracker;

// Forgets the past.
void rw_tracker_reset(rw_tracker *tracker);

// The input must be finite, with unit rotations, and `dt` at least 0.1 ms. `fit` is usually
// &rw_tracker_fitted.
void rw_tracker_update(rw_tracker *tracker, const rw_tracker_fit *fit, const rw_ik_rig *rig,
                       const rw_tracker_input *input, float dt, rw_posture *posture);

#endif
