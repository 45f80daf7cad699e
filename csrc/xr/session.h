// A session's life cycle, as the runtime's events drive it.
#ifndef RW_XR_SESSION_H
#define RW_XR_SESSION_H

#include "xr/runtime.h"

typedef struct rw_xr_session {
    XrInstance instance;
    XrSession handle;
    XrSessionState state;
    bool is_running;            // between xrBeginSession and xrEndSession
    bool is_taken_off;          // if the headset can tell
    bool profiles_have_changed; // its reader clears it
    XrTime recentring;          // when the play area moves, or 0; likewise
} rw_xr_session;

// `binding` is an XrGraphicsBinding. Start it zeroed, and close it whether or not this succeeds.
bool rw_xr_session_open(rw_xr_session *self, const rw_xr_runtime *runtime, const void *binding,
                        rw_error *error);

// Takes every event, and begins or ends the session as they ask. Call it between frames. It fails
// if the session is being lost.
bool rw_xr_session_poll(rw_xr_session *self, rw_error *error);

// With it go its spaces, swapchains and hand trackers.
void rw_xr_session_close(rw_xr_session *self);

#endif
