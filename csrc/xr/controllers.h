// Controllers: their actions and bindings, poses, buttons and pulses.
#ifndef RW_XR_CONTROLLERS_H
#define RW_XR_CONTROLLERS_H

#include "teleop/tracked.h"
#include "xr/runtime.h"

typedef enum rw_xr_profile {
    RW_XR_TOUCH,
    RW_XR_INDEX,
    RW_XR_VIVE,
    RW_XR_SIMPLE,
    RW_XR_PROFILE_COUNT
} rw_xr_profile;

#define RW_XR_NO_PROFILE RW_XR_PROFILE_COUNT

typedef enum rw_xr_action {
    RW_XR_GRIP_POSE,
    RW_XR_AIM_POSE,
    RW_XR_TRIGGER,
    RW_XR_SQUEEZE,
    RW_XR_STICK,
    RW_XR_STICK_CLICK,
    RW_XR_PRIMARY,
    RW_XR_SECONDARY,
    RW_XR_MENU,
    RW_XR_PULSE,
    RW_XR_ACTION_COUNT
} rw_xr_action;

// Its handles go with the session and the instance, so there is nothing to close.
typedef struct rw_xr_controllers {
    XrInstance instance;
    XrSession session;
    XrActionSet set;
    XrAction actions[RW_XR_ACTION_COUNT];
    XrPath hands[RW_SIDE_COUNT], profile_paths[RW_XR_PROFILE_COUNT];
    XrSpace grips[RW_SIDE_COUNT], aims[RW_SIDE_COUNT];
    rw_xr_profile profiles[RW_SIDE_COUNT]; // what the runtime takes each hand's to be
} rw_xr_controllers;

// `profiles` has a bit for each rw_xr_profile that the runtime is offered.
bool rw_xr_controllers_open(rw_xr_controllers *self, XrInstance instance, XrSession session,
                            unsigned profiles, rw_error *error);

// For when the runtime says that they have changed.
bool rw_xr_controllers_identify(rw_xr_controllers *self, rw_error *error);

// Fills in those of the zeroed hands whose controllers are on and can be located.
bool rw_xr_controllers_read(const rw_xr_controllers *self, XrSpace space, XrTime time,
                            rw_tracked_hand hands[RW_SIDE_COUNT], rw_error *error);

// `strength` is from 0 to 1.
bool rw_xr_controllers_pulse(const rw_xr_controllers *self, int side, float strength,
                             rw_error *error);

#endif
