#include "xr/controllers.h"

#include <stdio.h>

#include "base/memory.h"
#include "xr/axes.h"

#define PULSE_NANOSECONDS 40000000

// From the middle of a left fist to its wrist, in metres. A right one's is mirrored.
static const rw_vec3 grip_to_wrist = {-0.075f, 0.025f, 0.0f};

static const char *const hand_paths[RW_SIDE_COUNT] = {"/user/hand/left", "/user/hand/right"};

// A runtime shows the titles where the person can bind them afresh.
static const struct {
    const char *name, *title;
    XrActionType type;
} actions[RW_XR_ACTION_COUNT] = {
    [RW_XR_GRIP_POSE] = {"grip_pose", "Where the hand is", XR_ACTION_TYPE_POSE_INPUT},
    [RW_XR_AIM_POSE] = {"aim_pose", "Where the hand points", XR_ACTION_TYPE_POSE_INPUT},
    [RW_XR_TRIGGER] = {"trigger", "Grasp", XR_ACTION_TYPE_FLOAT_INPUT},
    [RW_XR_SQUEEZE] = {"squeeze", "Hold a rim, or swing", XR_ACTION_TYPE_FLOAT_INPUT},
    [RW_XR_STICK] = {"stick", "Move and turn", XR_ACTION_TYPE_VECTOR2F_INPUT},
    [RW_XR_STICK_CLICK] = {"stick_click", "Click the stick", XR_ACTION_TYPE_BOOLEAN_INPUT},
    [RW_XR_PRIMARY] = {"primary", "Calibrate, or start and keep", XR_ACTION_TYPE_BOOLEAN_INPUT},
    [RW_XR_SECONDARY] = {"secondary", "Reset, or discard", XR_ACTION_TYPE_BOOLEAN_INPUT},
    [RW_XR_MENU] = {"menu", "Tap for primary, hold for secondary", XR_ACTION_TYPE_BOOLEAN_INPUT},
    [RW_XR_PULSE] = {"pulse", "Touch", XR_ACTION_TYPE_VIBRATION_OUTPUT},
};

#define BOTH(path) {path, path}
#define POSES_AND_PULSE                                                                            \
    [RW_XR_GRIP_POSE] = BOTH("input/grip/pose"), [RW_XR_AIM_POSE] = BOTH("input/aim/pose"),        \
    [RW_XR_PULSE] = BOTH("output/haptic")

static const struct {
    const char *path;
    const char *bindings[RW_XR_ACTION_COUNT][RW_SIDE_COUNT];
} profiles[RW_XR_PROFILE_COUNT] = {
    [RW_XR_TOUCH] = {"/interaction_profiles/oculus/touch_controller",
                     {
                         POSES_AND_PULSE,
                         [RW_XR_TRIGGER] = BOTH("input/trigger/value"),
                         [RW_XR_SQUEEZE] = BOTH("input/squeeze/value"),
                         [RW_XR_STICK] = BOTH("input/thumbstick"),
                         [RW_XR_STICK_CLICK] = BOTH("input/thumbstick/click"),
                         [RW_XR_PRIMARY] = {"input/x/click", "input/a/click"},
                         [RW_XR_SECONDARY] = {"input/y/click", "input/b/click"},
                         [RW_XR_MENU] = {"input/menu/click", NULL},
                     }},
    [RW_XR_INDEX] = {"/interaction_profiles/valve/index_controller",
                     {
                         POSES_AND_PULSE,
                         [RW_XR_TRIGGER] = BOTH("input/trigger/value"),
                         [RW_XR_SQUEEZE] = BOTH("input/squeeze/value"),
                         [RW_XR_STICK] = BOTH("input/thumbstick"),
                         [RW_XR_STICK_CLICK] = BOTH("input/thumbstick/click"),
                         [RW_XR_PRIMARY] = BOTH("input/a/click"),
                         [RW_XR_SECONDARY] = BOTH("input/b/click"),
                     }},
    [RW_XR_VIVE] = {"/interaction_profiles/htc/vive_controller",
                    {
                        POSES_AND_PULSE,
                        [RW_XR_TRIGGER] = BOTH("input/trigger/value"),
                        [RW_XR_SQUEEZE] = BOTH("input/squeeze/click"),
                        [RW_XR_STICK] = BOTH("input/trackpad"),
                        [RW_XR_STICK_CLICK] = BOTH("input/trackpad/click"),
                        [RW_XR_MENU] = BOTH("input/menu/click"),
                    }},
    // With no grip and no stick, its one button has to move the body too.
    [RW_XR_SIMPLE] = {"/interaction_profiles/khr/simple_controller",
                      {
                          POSES_AND_PULSE,
                          [RW_XR_TRIGGER] = BOTH("input/select/click"),
                          [RW_XR_SQUEEZE] = BOTH("input/select/click"),
                          [RW_XR_MENU] = BOTH("input/menu/click"),
                      }},
};

static bool create_actions(rw_xr_controllers *self, rw_error *error) {
    XrActionSetCreateInfo set = {.type = XR_TYPE_ACTION_SET_CREATE_INFO,
                                 .actionSetName = "teleoperation",
                                 .localizedActionSetName = "Teleoperation"};
    bool created = RW_XR(xrCreateActionSet(self->instance, &set, &self->set), error);
    for (int side = 0; created && side < RW_SIDE_COUNT; side++) {
        created =
            RW_XR(xrStringToPath(self->instance, hand_paths[side], &self->hands[side]), error);
    }
    for (int i = 0; created && i < RW_XR_ACTION_COUNT; i++) {
        XrActionCreateInfo info = {.type = XR_TYPE_ACTION_CREATE_INFO,
                                   .actionType = actions[i].type,
                                   .countSubactionPaths = RW_SIDE_COUNT,
                                   .subactionPaths = self->hands};
        snprintf(info.actionName, sizeof info.actionName, "%s", actions[i].name);
        snprintf(info.localizedActionName, sizeof info.localizedActionName, "%s", actions[i].title);
        created = RW_XR(xrCreateAction(self->set, &info, &self->actions[i]), error);
    }
    return created;
}

static bool suggest(rw_xr_controllers *self, int profile, rw_error *error) {
    XrActionSuggestedBinding bindings[RW_XR_ACTION_COUNT * RW_SIDE_COUNT];
    uint32_t count = 0;
    for (int i = 0; i < RW_COUNT_OF(bindings); i++) {
        int action = i / RW_SIDE_COUNT, side = i % RW_SIDE_COUNT;
        const char *part = profiles[profile].bindings[action][side];
        if (part == NULL) {
            continue;
        }
        char path[XR_MAX_PATH_LENGTH];
        snprintf(path, sizeof path, "%s/%s", hand_paths[side], part);
        bindings[count].action = self->actions[action];
        if (!RW_XR(xrStringToPath(self->instance, path, &bindings[count++].binding), error)) {
            return false;
        }
    }
    XrPath *path = &self->profile_paths[profile];
    if (!RW_XR(xrStringToPath(self->instance, profiles[profile].path, path), error)) {
        return false;
    }
    XrInteractionProfileSuggestedBinding info = {.type =
                                                     XR_TYPE_INTERACTION_PROFILE_SUGGESTED_BINDING,
                                                 .interactionProfile = *path,
                                                 .countSuggestedBindings = count,
                                                 .suggestedBindings = bindings};
    return RW_XR(xrSuggestInteractionProfileBindings(self->instance, &info), error);
}

static bool create_space(const rw_xr_controllers *self, int action, int side, XrSpace *space,
                         rw_error *error) {
    XrActionSpaceCreateInfo info = {.type = XR_TYPE_ACTION_SPACE_CREATE_INFO,
                                    .action = self->actions[action],
                                    .subactionPath = self->hands[side],
                                    .poseInActionSpace = rw_xr_pose_at(0.0f, 0.0f, 0.0f)};
    return RW_XR(xrCreateActionSpace(self->session, &info, space), error);
}

bool rw_xr_controllers_open(rw_xr_controllers *self, XrInstance instance, XrSession session,
                            unsigned offered, rw_error *error) {
    *self = (rw_xr_controllers){
        .instance = instance, .session = session, .profiles = {RW_XR_NO_PROFILE, RW_XR_NO_PROFILE}};
    bool opened = create_actions(self, error);
    for (int profile = 0; opened && profile < RW_XR_PROFILE_COUNT; profile++) {
        opened = (offered >> profile & 1U) == 0 || suggest(self, profile, error);
    }
    for (int side = 0; opened && side < RW_SIDE_COUNT; side++) {
        opened = create_space(self, RW_XR_GRIP_POSE, side, &self->grips[side], error) &&
                 create_space(self, RW_XR_AIM_POSE, side, &self->aims[side], error);
    }
    XrSessionActionSetsAttachInfo info = {.type = XR_TYPE_SESSION_ACTION_SETS_ATTACH_INFO,
                                          .countActionSets = 1,
                                          .actionSets = &self->set};
    return opened && RW_XR(xrAttachSessionActionSets(session, &info), error);
}

bool rw_xr_controllers_identify(rw_xr_controllers *self, rw_error *error) {
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        XrInteractionProfileState now = {.type = XR_TYPE_INTERACTION_PROFILE_STATE};
        if (!RW_XR(xrGetCurrentInteractionProfile(self->session, self->hands[side], &now), error)) {
            return false;
        }
        self->profiles[side] = RW_XR_NO_PROFILE;
        for (int profile = 0; profile < RW_XR_PROFILE_COUNT; profile++) {
            if (now.interactionProfile != XR_NULL_PATH &&
                now.interactionProfile == self->profile_paths[profile]) {
                self->profiles[side] = (rw_xr_profile)profile;
            }
        }
    }
    return true;
}

static XrActionStateGetInfo question(const rw_xr_controllers *self, int action, int side) {
    return (XrActionStateGetInfo){.type = XR_TYPE_ACTION_STATE_GET_INFO,
                                  .action = self->actions[action],
                                  .subactionPath = self->hands[side]};
}

// An action that is inactive, or that this controller lacks, reads as zero.
static bool read_level(const rw_xr_controllers *self, int action, int side, float *level,
                       rw_error *error) {
    XrActionStateGetInfo info = question(self, action, side);
    XrActionStateFloat state = {.type = XR_TYPE_ACTION_STATE_FLOAT};
    bool is_read = RW_XR(xrGetActionStateFloat(self->session, &info, &state), error);
    *level = rw_clamp(state.currentState, 0.0f, 1.0f);
    return is_read;
}

static bool read_stick(const rw_xr_controllers *self, int side, float stick[2], rw_error *error) {
    XrActionStateGetInfo info = question(self, RW_XR_STICK, side);
    XrActionStateVector2f state = {.type = XR_TYPE_ACTION_STATE_VECTOR2F};
    bool is_read = RW_XR(xrGetActionStateVector2f(self->session, &info, &state), error);
    stick[0] = rw_clamp(state.currentState.x, -1.0f, 1.0f);
    stick[1] = rw_clamp(state.currentState.y, -1.0f, 1.0f);
    return is_read;
}

static bool read_buttons(const rw_xr_controllers *self, int side, uint32_t *bits, rw_error *error) {
    static const int buttons[][2] = {{RW_XR_STICK_CLICK, RW_BUTTON_TOUCHPAD},
                                     {RW_XR_PRIMARY, RW_BUTTON_PRIMARY},
                                     {RW_XR_SECONDARY, RW_BUTTON_SECONDARY},
                                     {RW_XR_MENU, RW_BUTTON_MENU}};
    for (int i = 0; i < RW_COUNT_OF(buttons); i++) {
        XrActionStateGetInfo info = question(self, buttons[i][0], side);
        XrActionStateBoolean state = {.type = XR_TYPE_ACTION_STATE_BOOLEAN};
        if (!RW_XR(xrGetActionStateBoolean(self->session, &info, &state), error)) {
            return false;
        }
        *bits |= state.currentState ? 1U << buttons[i][1] : 0;
    }
    return true;
}

// The grip says where the hand is, but is tilted along the handle, so the aim says where it points.
static bool locate(const rw_xr_controllers *self, int side, XrSpace space, XrTime time,
                   rw_tracked_hand *hand, rw_error *error) {
    XrActionStateGetInfo info = question(self, RW_XR_GRIP_POSE, side);
    XrActionStatePose state = {.type = XR_TYPE_ACTION_STATE_POSE};
    XrSpaceLocation grip = {.type = XR_TYPE_SPACE_LOCATION}, aim = grip;
    if (!RW_XR(xrGetActionStatePose(self->session, &info, &state), error) ||
        (state.isActive && !(RW_XR(xrLocateSpace(self->grips[side], space, time, &grip), error) &&
                             RW_XR(xrLocateSpace(self->aims[side], space, time, &aim), error)))) {
        return false;
    }
    if (rw_xr_is_located(grip.locationFlags) && rw_xr_is_located(aim.locationFlags)) {
        rw_pose fist = rw_pose_from_xr((XrPosef){aim.pose.orientation, grip.pose.position});
        rw_vec3 offset = rw_v3(grip_to_wrist.x, grip_to_wrist.y * rw_side_sign(side), 0.0f);
        hand->pose = rw_compose(fist, rw_pose_at(offset));
        hand->tracked = true;
    }
    return true;
}

bool rw_xr_controllers_read(const rw_xr_controllers *self, XrSpace space, XrTime time,
                            rw_tracked_hand hands[RW_SIDE_COUNT], rw_error *error) {
    XrActiveActionSet active = {.actionSet = self->set, .subactionPath = XR_NULL_PATH};
    XrActionsSyncInfo info = {
        .type = XR_TYPE_ACTIONS_SYNC_INFO, .countActiveActionSets = 1, .activeActionSets = &active};
    // XR_SESSION_NOT_FOCUSED is a success, after which every action is inactive.
    bool is_read = RW_XR(xrSyncActions(self->session, &info), error);
    for (int side = 0; is_read && side < RW_SIDE_COUNT; side++) {
        rw_tracked_hand *hand = &hands[side];
        is_read =
            locate(self, side, space, time, hand, error) &&
            (!hand->tracked || (read_level(self, RW_XR_TRIGGER, side, &hand->trigger, error) &&
                                read_level(self, RW_XR_SQUEEZE, side, &hand->squeeze, error) &&
                                read_stick(self, side, hand->stick, error) &&
                                read_buttons(self, side, &hand->buttons, error)));
    }
    return is_read;
}

bool rw_xr_controllers_pulse(const rw_xr_controllers *self, int side, float strength,
                             rw_error *error) {
    XrHapticActionInfo info = {.type = XR_TYPE_HAPTIC_ACTION_INFO,
                               .action = self->actions[RW_XR_PULSE],
                               .subactionPath = self->hands[side]};
    XrHapticVibration pulse = {.type = XR_TYPE_HAPTIC_VIBRATION,
                               .duration = PULSE_NANOSECONDS,
                               .frequency = XR_FREQUENCY_UNSPECIFIED,
                               .amplitude = rw_clamp(strength, 0.0f, 1.0f)};
    return RW_XR(xrApplyHapticFeedback(self->session, &info, (const XrHapticBaseHeader *)&pulse),
                 error);
}
