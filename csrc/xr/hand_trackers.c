#include "xr/hand_trackers.h"

#include "xr/axes.h"
#include "xr/gestures.h"

_Static_assert(RW_HAND_JOINT_COUNT == XR_HAND_JOINT_COUNT_EXT, "a hand's joints are OpenXR's");

bool rw_xr_hand_trackers_open(rw_xr_hand_trackers *self, const rw_xr_runtime *runtime,
                              XrSession session, rw_error *error) {
    PFN_xrCreateHandTrackerEXT create = NULL;
    if (!rw_xr_find(runtime, "xrCreateHandTrackerEXT", (void *)&create, error) ||
        !rw_xr_find(runtime, "xrLocateHandJointsEXT", (void *)&self->locate, error)) {
        return false;
    }
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        XrHandTrackerCreateInfoEXT info = {.type = XR_TYPE_HAND_TRACKER_CREATE_INFO_EXT,
                                           .hand = side == RW_LEFT ? XR_HAND_LEFT_EXT
                                                                   : XR_HAND_RIGHT_EXT,
                                           .handJointSet = XR_HAND_JOINT_SET_DEFAULT_EXT};
        // Hands are optional, and a runtime may refuse them, as when it lacks permission. If it
        // has failed altogether, the next call says so.
        if (XR_FAILED(create(session, &info, &self->trackers[side]))) {
            self->trackers[side] = XR_NULL_HANDLE;
        }
    }
    return true;
}

// A wrist joint has -Z along the hand and +Y out of its back, so the left thumb is on its +X side.
static rw_pose pointing_pose(rw_pose wrist, int side) {
    rw_axes joint = rw_quat_axes(wrist.rotation);
    float sign = rw_side_sign(side);
    rw_axes hand = {rw_negate(joint.z), rw_scale(joint.y, sign), rw_scale(joint.x, sign)};
    return rw_make_pose(wrist.position, rw_quat_from_axes(hand));
}

static void press(rw_tracked_hand *hand, uint32_t gestures) {
    // A runtime may pass a bare hand off as the simple controller, with a pinch as its one button.
    hand->trigger = rw_max(hand->trigger, (float)(gestures >> RW_BUTTON_TRIGGER & 1U));
    hand->squeeze = (float)(gestures >> RW_BUTTON_GRIP & 1U);
    hand->buttons |= gestures & 1U << RW_BUTTON_MENU;
}

bool rw_xr_hand_trackers_read(rw_xr_hand_trackers *self, int side, XrSpace space, XrTime time,
                              bool has_buttons, rw_tracked_hand *hand, rw_error *error) {
    uint32_t before = self->gestures[side];
    self->gestures[side] = 0;
    if (self->trackers[side] == XR_NULL_HANDLE) {
        return true;
    }
    XrHandJointLocationEXT joints[XR_HAND_JOINT_COUNT_EXT] = {0};
    XrHandJointLocationsEXT found = {.type = XR_TYPE_HAND_JOINT_LOCATIONS_EXT,
                                     .jointCount = XR_HAND_JOINT_COUNT_EXT,
                                     .jointLocations = joints};
    XrHandJointsLocateInfoEXT info = {
        .type = XR_TYPE_HAND_JOINTS_LOCATE_INFO_EXT, .baseSpace = space, .time = time};
    if (!rw_xr_check(self->locate(self->trackers[side], &info, &found), "xrLocateHandJointsEXT",
                     error)) {
        return false;
    }
    for (int joint = 0; joint < RW_HAND_JOINT_COUNT; joint++) {
        if (!found.isActive || !rw_xr_is_located(joints[joint].locationFlags)) {
            return true;
        }
    }
    for (int joint = 0; joint < RW_HAND_JOINT_COUNT; joint++) {
        hand->joints[joint] = rw_joint_from_xr(joints[joint].pose);
    }
    if (!has_buttons) {
        hand->pose = pointing_pose(hand->joints[RW_HAND_JOINT_WRIST], side);
        self->gestures[side] = rw_xr_gestures(hand->joints, before);
        press(hand, self->gestures[side]);
    }
    hand->tracked = hand->has_joints = true;
    return true;
}
