#include "xr/runtime.h"

#include <stdlib.h>
#include <string.h>

#include <openxr/openxr_reflection.h>

#include "base/memory.h"

#define VULKAN_EXTENSION "XR_KHR_vulkan_enable2"

// Newer than the oldest headers that build this.
#define RUNTIME_UNAVAILABLE (-51)

// xrResultToString needs an instance, which may be what failed.
static const char *name_of(XrResult result) {
#define NAME_CASE(name, value)                                                                     \
    case name:                                                                                     \
        return #name;
    switch (result) { XR_LIST_ENUM_XrResult(NAME_CASE) }
    return "an unknown error";
}

bool rw_xr_check(XrResult result, const char *call, rw_error *error) {
    if (XR_SUCCEEDED(result)) {
        return true;
    }
    bool is_lost = result == XR_ERROR_INSTANCE_LOST || result == XR_ERROR_SESSION_LOST;
    return RW_FAIL(error, RW_ERROR_FAILED, "the VR runtime %s (%s from %.*s)",
                   is_lost ? "has stopped, or has lost the headset" : "failed", name_of(result),
                   (int)strcspn(call, "("), call);
}

bool rw_xr_find(const rw_xr_runtime *runtime, const char *name, void *function, rw_error *error) {
    PFN_xrVoidFunction found = NULL;
    if (!rw_xr_check(xrGetInstanceProcAddr(runtime->instance, name, &found), name, error)) {
        return false;
    }
    memcpy(function, (const void *)&found, sizeof found);
    return true;
}

typedef struct extensions {
    const char *names[3];
    uint32_t count;
} extensions;

static bool includes(const extensions *chosen, const char *name) {
    for (uint32_t i = 0; i < chosen->count; i++) {
        if (strcmp(chosen->names[i], name) == 0) {
            return true;
        }
    }
    return false;
}

static void choose_from(const XrExtensionProperties *offered, uint32_t count, extensions *chosen) {
    static const char *const wanted[RW_COUNT_OF(chosen->names)] = {
        VULKAN_EXTENSION, XR_EXT_HAND_TRACKING_EXTENSION_NAME, XR_EXT_USER_PRESENCE_EXTENSION_NAME};
    for (int i = 0; i < RW_COUNT_OF(wanted); i++) {
        for (uint32_t j = 0; j < count && !includes(chosen, wanted[i]); j++) {
            if (strcmp(offered[j].extensionName, wanted[i]) == 0) {
                chosen->names[chosen->count++] = wanted[i];
            }
        }
    }
}

static bool choose_extensions(extensions *chosen, rw_error *error) {
    uint32_t count = 0;
    XrResult result = xrEnumerateInstanceExtensionProperties(NULL, 0, &count, NULL);
    if (XR_FAILED(result)) {
        return RW_FAIL(error, RW_ERROR_FAILED,
                       "no OpenXR runtime was found. Install SteamVR, Monado or WiVRn and make it "
                       "the active runtime, or name its manifest in XR_RUNTIME_JSON (%s)",
                       name_of(result));
    }
    XrExtensionProperties *offered = calloc((size_t)count + 1, sizeof *offered);
    if (offered == NULL) {
        return rw_fail_memory(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        offered[i].type = XR_TYPE_EXTENSION_PROPERTIES;
    }
    bool listed =
        RW_XR(xrEnumerateInstanceExtensionProperties(NULL, count, &count, offered), error);
    choose_from(offered, listed ? count : 0, chosen);
    free(offered);
    return listed && (includes(chosen, VULKAN_EXTENSION) ||
                      RW_FAIL(error, RW_ERROR_FAILED,
                              "the active OpenXR runtime lacks " VULKAN_EXTENSION
                              ". Update it, or use SteamVR, Monado or WiVRn"));
}

static bool create_instance(rw_xr_runtime *runtime, const extensions *chosen, rw_error *error) {
    XrInstanceCreateInfo info = {
        .type = XR_TYPE_INSTANCE_CREATE_INFO,
        // Every runtime has 1.0, whichever headers this was built with.
        .applicationInfo = {.applicationName = "rollwalk", .apiVersion = XR_MAKE_VERSION(1, 0, 0)},
        .enabledExtensionCount = chosen->count,
        .enabledExtensionNames = chosen->names};
    XrInstance instance = XR_NULL_HANDLE;
    XrResult result = xrCreateInstance(&info, &instance);
    if (result == XR_ERROR_RUNTIME_FAILURE || result == XR_ERROR_INSTANCE_LOST ||
        result == XR_ERROR_INITIALIZATION_FAILED || (int)result == RUNTIME_UNAVAILABLE) {
        return RW_FAIL(error, RW_ERROR_FAILED,
                       "the OpenXR runtime is installed but not running. Start SteamVR, "
                       "monado-service or the WiVRn server, and connect the headset (%s)",
                       name_of(result));
    }
    if (result == XR_ERROR_LIMIT_REACHED) {
        return RW_FAIL(error, RW_ERROR_FAILED,
                       "this process is connected to the VR runtime already; close that first");
    }
    runtime->instance = XR_SUCCEEDED(result) ? instance : XR_NULL_HANDLE;
    runtime->about.type = XR_TYPE_INSTANCE_PROPERTIES;
    return rw_xr_check(result, "xrCreateInstance", error) &&
           RW_XR(xrGetInstanceProperties(instance, &runtime->about), error);
}

static bool find_headset(rw_xr_runtime *runtime, bool may_track_hands, rw_error *error) {
    XrSystemGetInfo info = {.type = XR_TYPE_SYSTEM_GET_INFO,
                            .formFactor = XR_FORM_FACTOR_HEAD_MOUNTED_DISPLAY};
    XrResult result = xrGetSystem(runtime->instance, &info, &runtime->system);
    if (result == XR_ERROR_FORM_FACTOR_UNAVAILABLE || result == XR_ERROR_FORM_FACTOR_UNSUPPORTED) {
        return RW_FAIL(error, RW_ERROR_FAILED,
                       "%s is running but has no headset. Connect it and switch it on (%s)",
                       runtime->about.runtimeName, name_of(result));
    }
    XrSystemHandTrackingPropertiesEXT hands = {.type = XR_TYPE_SYSTEM_HAND_TRACKING_PROPERTIES_EXT};
    runtime->headset.type = XR_TYPE_SYSTEM_PROPERTIES;
    runtime->headset.next = may_track_hands ? &hands : NULL;
    bool found =
        rw_xr_check(result, "xrGetSystem", error) &&
        RW_XR(xrGetSystemProperties(runtime->instance, runtime->system, &runtime->headset), error);
    runtime->headset.next = NULL;
    runtime->tracks_hands = hands.supportsHandTracking != XR_FALSE;
    return found;
}

bool rw_xr_runtime_open(rw_xr_runtime *runtime, rw_error *error) {
    extensions chosen = {0};
    return choose_extensions(&chosen, error) && create_instance(runtime, &chosen, error) &&
           find_headset(runtime, includes(&chosen, XR_EXT_HAND_TRACKING_EXTENSION_NAME), error);
}

void rw_xr_runtime_close(rw_xr_runtime *runtime) {
    if (runtime->instance != XR_NULL_HANDLE) {
        xrDestroyInstance(runtime->instance);
        runtime->instance = XR_NULL_HANDLE;
    }
}
