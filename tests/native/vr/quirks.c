// Preloaded in front of OpenXR's loader, this makes Monado do what only other runtimes do. Every
// call still reaches Monado. A test sets the variables through ctypes.
#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

#include "xr/runtime.h"

bool quirk_forces_time;
XrTime quirk_time;
bool quirk_lacks_stage;
bool quirk_is_taken_off;

static XrSpace stage;
static bool was_taken_off;

static void find(const char *name, void *function) {
    void *found = dlsym(dlopen("libopenxr_loader.so.1", RTLD_NOW), name);
    memcpy(function, (const void *)&found, sizeof found);
}

XrResult xrWaitFrame(XrSession session, const XrFrameWaitInfo *frameWaitInfo,
                     XrFrameState *frameState) {
    PFN_xrWaitFrame real = NULL;
    find(__func__, (void *)&real);
    XrResult result = real(session, frameWaitInfo, frameState);
    if (quirk_forces_time) {
        frameState->predictedDisplayTime = quirk_time;
    }
    return result;
}

XrResult xrCreateReferenceSpace(XrSession session, const XrReferenceSpaceCreateInfo *createInfo,
                                XrSpace *space) {
    PFN_xrCreateReferenceSpace real = NULL;
    find(__func__, (void *)&real);
    XrResult result = real(session, createInfo, space);
    stage = createInfo->referenceSpaceType == XR_REFERENCE_SPACE_TYPE_STAGE ? *space : stage;
    return result;
}

XrResult xrLocateViews(XrSession session, const XrViewLocateInfo *viewLocateInfo,
                       XrViewState *viewState, uint32_t viewCapacityInput,
                       uint32_t *viewCountOutput, XrView *views) {
    PFN_xrLocateViews real = NULL;
    find(__func__, (void *)&real);
    XrResult result =
        real(session, viewLocateInfo, viewState, viewCapacityInput, viewCountOutput, views);
    if (quirk_lacks_stage && viewLocateInfo->space == stage) {
        viewState->viewStateFlags = 0;
    }
    return result;
}

XrResult xrPollEvent(XrInstance instance, XrEventDataBuffer *eventData) {
    if (quirk_is_taken_off == was_taken_off) {
        PFN_xrPollEvent real = NULL;
        find(__func__, (void *)&real);
        return real(instance, eventData);
    }
    was_taken_off = quirk_is_taken_off;
    XrEventDataUserPresenceChangedEXT event = {.isUserPresent = !was_taken_off};
    int32_t type = XR_TYPE_EVENT_DATA_USER_PRESENCE_CHANGED_EXT; // not in an old header's enum
    memcpy(&event.type, &type, sizeof type);
    memcpy(eventData, &event, sizeof event);
    return XR_SUCCESS;
}
