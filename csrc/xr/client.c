#include "xr/client.h"

#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "xr/display.h"
#include "xr/hand_trackers.h"
#include "xr/play_area.h"
#include "xr/session.h"

// A runtime is given this many frames to agree to an exit.
#define PARTING_FRAMES 30

struct rw_xr_client {
    rw_xr_runtime runtime;
    rw_xr_graphics graphics;
    rw_xr_session session;
    rw_xr_play_area play_area;
    rw_xr_display display;
    rw_xr_controllers controllers;
    rw_xr_hand_trackers hands;
    bool is_leaving;

    XrTime time;        // when the latest frame is shown
    double seconds;     // from the first frame to then, on a clock that never runs backwards
    XrDuration refresh; // the shortest period seen, since runtimes stretch it for a slow frame
    bool is_in_frame, is_seen, was_focused;
    XrView views[RW_EYE_COUNT];
};

static bool open_parts(rw_xr_client *self, const rw_xr_options *options, rw_error *error) {
    const rw_xr_runtime *runtime = &self->runtime;
    if (!rw_xr_runtime_open(&self->runtime, error) ||
        !rw_xr_graphics_open(&self->graphics, runtime, error)) {
        return false;
    }
    XrGraphicsBindingVulkan2KHR binding = rw_xr_graphics_binding(&self->graphics);
    if (!rw_xr_session_open(&self->session, runtime, &binding, error)) {
        return false;
    }
    XrSession session = self->session.handle;
    return rw_xr_play_area_open(&self->play_area, session, options->wants_stage,
                                options->eye_height, error) &&
           rw_xr_display_open(&self->display, runtime, session, &self->graphics.device,
                              options->samples, error) &&
           rw_xr_controllers_open(&self->controllers, runtime->instance, session, options->profiles,
                                  error) &&
           (!options->tracks_hands || !runtime->tracks_hands ||
            rw_xr_hand_trackers_open(&self->hands, runtime, session, error));
}

rw_xr_client *rw_xr_client_create(const rw_xr_options *options, rw_error *error) {
    if (!rw_check_range(options->eye_height, 0.0f, 3.0f, "eye_height", "m", error) ||
        !rw_check_range((float)options->samples, 1.0f, 64.0f, "samples", "", error)) {
        return NULL;
    }
    rw_xr_client *self = calloc(1, sizeof *self);
    if (self == NULL) {
        rw_fail_memory(error);
    } else if (!open_parts(self, options, error)) {
        rw_xr_client_destroy(self);
        return NULL;
    }
    return self;
}

rw_xr_description rw_xr_client_describe(const rw_xr_client *client) {
    XrVersion version = client->runtime.about.runtimeVersion;
    rw_xr_description about = {.runtime = client->runtime.about.runtimeName,
                               .headset = client->runtime.headset.systemName,
                               .version = {(int)XR_VERSION_MAJOR(version),
                                           (int)XR_VERSION_MINOR(version),
                                           (int)XR_VERSION_PATCH(version)},
                               .width = client->display.sizes[0].width,
                               .height = client->display.sizes[0].height,
                               .samples = rw_vulkan_samples(client->display.renderer),
                               .tracks_hands = client->hands.trackers[RW_LEFT] != XR_NULL_HANDLE ||
                                               client->hands.trackers[RW_RIGHT] != XR_NULL_HANDLE,
                               .has_stage = rw_xr_play_area_is_stage(&client->play_area)};
    VkPhysicalDeviceProperties device;
    vkGetPhysicalDeviceProperties(client->graphics.device.physical, &device);
    memcpy(about.gpu, device.deviceName, sizeof about.gpu);
    return about;
}

static rw_xr_state state_of(const rw_xr_client *self) {
    const rw_xr_session *session = &self->session;
    // A session that is not running cannot ask to exit, and need not.
    if (session->state == XR_SESSION_STATE_EXITING || (self->is_leaving && !session->is_running)) {
        return RW_XR_EXITING;
    }
    return !session->is_running                         ? RW_XR_IDLE
           : session->is_taken_off                      ? RW_XR_TAKEN_OFF
           : session->state == XR_SESSION_STATE_FOCUSED ? RW_XR_FOCUSED
                                                        : RW_XR_UNFOCUSED;
}

static void keep_time(rw_xr_client *self, const XrFrameState *timing, rw_xr_frame *frame) {
    XrTime time = timing->predictedDisplayTime;
    XrDuration period = timing->predictedDisplayPeriod, gap = time - self->time;
    if (period > 0 && (self->refresh == 0 || period < self->refresh)) {
        self->refresh = period;
    }
    // A runtime throttles whatever lacks the focus, so those frames are not owed.
    bool is_focused = frame->state == RW_XR_FOCUSED;
    if (is_focused && self->was_focused && self->refresh > 0) {
        frame->dropped = (int)fmin(fmax(round((double)gap / (double)self->refresh) - 1, 0), 1e9);
    }
    self->was_focused = is_focused;
    // A prediction can be earlier than the last, and the world must not be asked to go back.
    self->seconds += self->time != 0 && gap > 0 ? 1e-9 * (double)gap : 0.0;
    self->time = time;
    frame->tracked.time = self->seconds;
    frame->is_recentred = self->session.recentring != 0 && time >= self->session.recentring;
    self->session.recentring = frame->is_recentred ? 0 : self->session.recentring;
}

static bool read_head(rw_xr_client *self, rw_xr_frame *frame, rw_error *error) {
    bool is_located = false;
    if (!rw_xr_play_area_locate_eyes(&self->play_area, self->time, self->views, &is_located,
                                     error)) {
        return false;
    }
    if (!is_located) {
        return true;
    }
    rw_vulkan_eye left = rw_xr_eye(&self->views[0]), right = rw_xr_eye(&self->views[1]);
    // Canted displays turn out equally, so the head looks half way between them.
    rw_tracked head = {.head_tracked = true,
                       .head = {rw_lerp(left.pose.position, right.pose.position, 0.5f),
                                rw_quat_blend(left.pose.rotation, right.pose.rotation, 0.5f)}};
    rw_error ignored;
    if (rw_tracked_check(&head, &ignored)) {
        frame->tracked.head_tracked = true;
        frame->tracked.head = head.head;
        frame->eyes[0] = left;
        frame->eyes[1] = right;
    }
    return true;
}

static bool read_hands(rw_xr_client *self, rw_xr_frame *frame, rw_error *error) {
    XrSpace space = self->play_area.space;
    if (!rw_xr_controllers_read(&self->controllers, space, self->time, frame->tracked.hands,
                                error)) {
        return false;
    }
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_tracked_hand *hand = &frame->tracked.hands[side];
        bool has_buttons = hand->tracked && self->controllers.profiles[side] != RW_XR_SIMPLE;
        if (!rw_xr_hand_trackers_read(&self->hands, side, space, self->time, has_buttons, hand,
                                      error)) {
            return false;
        }
        // A tracker that has drifted far off, or gives NaN, has lost the hand. That ends no
        // episode.
        rw_error ignored;
        if (!rw_tracked_hand_check(hand, &ignored)) {
            *hand = (rw_tracked_hand){0};
        }
    }
    return true;
}

static bool follow_events(rw_xr_client *self, rw_error *error) {
    if (!rw_xr_session_poll(&self->session, error)) {
        return false;
    }
    if (!self->session.profiles_have_changed || !self->session.is_running) {
        return true;
    }
    self->session.profiles_have_changed = false;
    return rw_xr_controllers_identify(&self->controllers, error);
}

static bool submit(rw_xr_client *self, const XrCompositionLayerProjection *layer, rw_error *error) {
    const XrCompositionLayerBaseHeader *layers[] = {(const XrCompositionLayerBaseHeader *)layer};
    XrFrameEndInfo info = {.type = XR_TYPE_FRAME_END_INFO,
                           .displayTime = self->time,
                           .environmentBlendMode = self->display.blend_mode,
                           .layerCount = layer != NULL ? 1 : 0,
                           .layers = layer != NULL ? layers : NULL};
    self->is_in_frame = false;
    return RW_XR(xrEndFrame(self->session.handle, &info), error);
}

bool rw_xr_client_begin_frame(rw_xr_client *client, rw_xr_frame *frame, rw_error *error) {
    *frame = (rw_xr_frame){.profiles = {RW_XR_NO_PROFILE, RW_XR_NO_PROFILE}};
    if ((client->is_in_frame && !submit(client, NULL, error)) || !follow_events(client, error)) {
        return false;
    }
    frame->state = state_of(client);
    if (frame->state == RW_XR_IDLE || frame->state == RW_XR_EXITING) {
        client->was_focused = false;
        return true;
    }
    XrFrameWaitInfo wait = {.type = XR_TYPE_FRAME_WAIT_INFO};
    XrFrameBeginInfo begin = {.type = XR_TYPE_FRAME_BEGIN_INFO};
    XrFrameState timing = {.type = XR_TYPE_FRAME_STATE};
    if (!RW_XR(xrWaitFrame(client->session.handle, &wait, &timing), error) ||
        !RW_XR(xrBeginFrame(client->session.handle, &begin), error)) {
        return false;
    }
    memcpy(frame->profiles, client->controllers.profiles, sizeof frame->profiles);
    frame->has_stage = rw_xr_play_area_is_stage(&client->play_area);
    // SteamVR has given such times, which every call would refuse. The next frame discards this
    // one.
    if (timing.predictedDisplayTime <= 0) {
        frame->tracked.time = client->seconds;
        return true;
    }
    client->is_in_frame = true;
    client->is_seen = false;
    keep_time(client, &timing, frame);
    if (!read_head(client, frame, error) ||
        (frame->state == RW_XR_FOCUSED && !read_hands(client, frame, error))) {
        return false;
    }
    frame->is_seen = client->is_seen = timing.shouldRender && frame->tracked.head_tracked;
    return true;
}

bool rw_xr_client_end_frame(rw_xr_client *client, const rw_vulkan_picture *picture,
                            const float pulses[RW_SIDE_COUNT], rw_error *error) {
    if (!client->is_in_frame) {
        return true;
    }
    for (int side = 0; client->was_focused && side < RW_SIDE_COUNT; side++) {
        if (pulses[side] > 0.0f &&
            !rw_xr_controllers_pulse(&client->controllers, side, pulses[side], error)) {
            return false;
        }
    }
    if (picture == NULL || !client->is_seen) {
        return submit(client, NULL, error);
    }
    XrCompositionLayerProjectionView views[RW_EYE_COUNT];
    XrCompositionLayerProjection layer = {.type = XR_TYPE_COMPOSITION_LAYER_PROJECTION,
                                          .space = client->play_area.space,
                                          .viewCount = RW_EYE_COUNT,
                                          .views = views};
    return rw_xr_display_draw(&client->display, picture, client->views, views, error) &&
           submit(client, &layer, error);
}

bool rw_xr_client_request_exit(rw_xr_client *client, rw_error *error) {
    bool asks = client->session.is_running && !client->is_leaving;
    client->is_leaving = true;
    return !asks || RW_XR(xrRequestExitSession(client->session.handle), error);
}

// Destroying a running session is allowed, but a runtime may then show its last frame, frozen.
static void take_leave(rw_xr_client *self) {
    rw_error ignored;
    rw_xr_frame frame;
    bool goes_on = rw_xr_client_request_exit(self, &ignored);
    for (int i = 0; goes_on && self->session.is_running && i < PARTING_FRAMES; i++) {
        goes_on = rw_xr_client_begin_frame(self, &frame, &ignored);
    }
}

void rw_xr_client_destroy(rw_xr_client *client) {
    if (client == NULL) {
        return;
    }
    take_leave(client);
    rw_xr_display_close(&client->display);
    rw_xr_session_close(&client->session);
    rw_xr_graphics_close(&client->graphics);
    rw_xr_runtime_close(&client->runtime);
    free(client);
}
