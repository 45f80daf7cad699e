#include "xr/session.h"

bool rw_xr_session_open(rw_xr_session *self, const rw_xr_runtime *runtime, const void *binding,
                        rw_error *error) {
    XrSessionCreateInfo info = {
        .type = XR_TYPE_SESSION_CREATE_INFO, .next = binding, .systemId = runtime->system};
    XrSession handle = XR_NULL_HANDLE;
    if (!RW_XR(xrCreateSession(runtime->instance, &info, &handle), error)) {
        return false;
    }
    *self = (rw_xr_session){
        .instance = runtime->instance, .handle = handle, .state = XR_SESSION_STATE_IDLE};
    return true;
}

static bool enter(rw_xr_session *self, XrSessionState state, rw_error *error) {
    self->state = state;
    if (state == XR_SESSION_STATE_READY) {
        XrSessionBeginInfo info = {.type = XR_TYPE_SESSION_BEGIN_INFO,
                                   .primaryViewConfigurationType =
                                       XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO};
        self->is_taken_off = false; // a runtime that can tell says so again
        self->is_running = RW_XR(xrBeginSession(self->handle, &info), error);
        return self->is_running;
    }
    if (state == XR_SESSION_STATE_STOPPING) {
        self->is_running = false; // even if the call fails
        return RW_XR(xrEndSession(self->handle), error);
    }
    return state != XR_SESSION_STATE_LOSS_PENDING ||
           rw_xr_check(XR_ERROR_SESSION_LOST, "xrPollEvent", error);
}

// The runtime fills the buffer with whichever of these the event is.
typedef union event {
    XrEventDataBuffer buffer;
    XrEventDataSessionStateChanged state;
    XrEventDataReferenceSpaceChangePending space;
    XrEventDataUserPresenceChangedEXT presence;
} event;

static bool take(rw_xr_session *self, const event *news, rw_error *error) {
    switch ((int)news->buffer.type) {
    case XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED:
        return enter(self, news->state.state, error);
    case XR_TYPE_EVENT_DATA_INSTANCE_LOSS_PENDING:
        return rw_xr_check(XR_ERROR_INSTANCE_LOST, "xrPollEvent", error);
    case XR_TYPE_EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING:
        // Whichever space it is: a person who recentres moves the local space but not the stage,
        // and still means to face forward. Some runtimes give no time.
        self->recentring = news->space.changeTime > 0 ? news->space.changeTime : 1;
        return true;
    case XR_TYPE_EVENT_DATA_INTERACTION_PROFILE_CHANGED:
    case XR_TYPE_EVENT_DATA_EVENTS_LOST:
        self->profiles_have_changed = true;
        return true;
    case XR_TYPE_EVENT_DATA_USER_PRESENCE_CHANGED_EXT:
        self->is_taken_off = !news->presence.isUserPresent;
        return true;
    default:
        return true;
    }
}

bool rw_xr_session_poll(rw_xr_session *self, rw_error *error) {
    for (;;) {
        event news;
        news.buffer.type = XR_TYPE_EVENT_DATA_BUFFER;
        news.buffer.next = NULL;
        XrResult result = xrPollEvent(self->instance, &news.buffer);
        if (result != XR_SUCCESS) {
            return rw_xr_check(result, "xrPollEvent", error); // XR_EVENT_UNAVAILABLE is a success
        }
        if (!take(self, &news, error)) {
            return false;
        }
    }
}

void rw_xr_session_close(rw_xr_session *self) {
    if (self->handle != XR_NULL_HANDLE) {
        xrDestroySession(self->handle);
    }
    *self = (rw_xr_session){0};
}
