// The connection to an OpenXR runtime and its headset, and its failures in plain words.
#ifndef RW_XR_RUNTIME_H
#define RW_XR_RUNTIME_H

#include <openxr/openxr.h>

#include "base/error.h"

// Headers before 1.0.34 lack this extension, though the runtime may have it.
#ifndef XR_EXT_user_presence
#define XR_EXT_USER_PRESENCE_EXTENSION_NAME "XR_EXT_user_presence"
#define XR_TYPE_EVENT_DATA_USER_PRESENCE_CHANGED_EXT 1000470000
typedef struct XrEventDataUserPresenceChangedEXT {
    XrStructureType type;
    const void *next;
    XrSession session;
    XrBool32 isUserPresent;
} XrEventDataUserPresenceChangedEXT;
#endif

typedef struct rw_xr_runtime {
    XrInstance instance;
    XrSystemId system;
    XrInstanceProperties about;
    XrSystemProperties headset;
    bool tracks_hands;
} rw_xr_runtime;

// Start it zeroed, and close it whether or not this succeeds.
bool rw_xr_runtime_open(rw_xr_runtime *runtime, rw_error *error);
void rw_xr_runtime_close(rw_xr_runtime *runtime);

// Whether a call succeeded. `call` may go on to its arguments, which are left out of the message.
bool rw_xr_check(XrResult result, const char *call, rw_error *error);
#define RW_XR(call, error) rw_xr_check(call, #call, error)

// The loader exports no function of an extension. `function` points to its PFN_ variable.
bool rw_xr_find(const rw_xr_runtime *runtime, const char *name, void *function, rw_error *error);

#endif
