// The joints of hands, from XR_EXT_hand_tracking.
#ifndef RW_XR_HAND_TRACKERS_H
#define RW_XR_HAND_TRACKERS_H

#include "teleop/tracked.h"
#include "xr/runtime.h"

// All zeros tracks nothing. Its handles go with the session.
typedef struct rw_xr_hand_trackers {
    XrHandTrackerEXT trackers[RW_SIDE_COUNT];
    PFN_xrLocateHandJointsEXT locate;
    uint32_t gestures[RW_SIDE_COUNT];
} rw_xr_hand_trackers;

bool rw_xr_hand_trackers_open(rw_xr_hand_trackers *self, const rw_xr_runtime *runtime,
                              XrSession session, rw_error *error);

// Adds joints to what a controller gave, if any. Gestures press the buttons unless `has_buttons`,
// since fingers round a controller are a fist whether or not they squeeze it.
bool rw_xr_hand_trackers_read(rw_xr_hand_trackers *self, int side, XrSpace space, XrTime time,
                              bool has_buttons, rw_tracked_hand *hand, rw_error *error);

#endif
