#include "xr/play_area.h"

#include "xr/axes.h"

// A runtime may offer a stage that the person has never set up. It is given up once the eyes have
// been missing from it for this many frames in which the local space had them.
#define MOST_MISSES 60

#define MOST_SPACES 32

static bool create(XrSession session, XrReferenceSpaceType kind, float height, XrSpace *space,
                   rw_error *error) {
    XrReferenceSpaceCreateInfo info = {.type = XR_TYPE_REFERENCE_SPACE_CREATE_INFO,
                                       .referenceSpaceType = kind,
                                       .poseInReferenceSpace = rw_xr_pose_at(0.0f, height, 0.0f)};
    return RW_XR(xrCreateReferenceSpace(session, &info, space), error);
}

bool rw_xr_play_area_open(rw_xr_play_area *self, XrSession session, bool wants_stage,
                          float eye_height, rw_error *error) {
    *self = (rw_xr_play_area){.session = session};
    XrReferenceSpaceType kinds[MOST_SPACES];
    uint32_t count = 0;
    if (!RW_XR(xrEnumerateReferenceSpaces(session, MOST_SPACES, &count, kinds), error) ||
        !create(session, XR_REFERENCE_SPACE_TYPE_LOCAL, -eye_height, &self->local, error)) {
        return false;
    }
    self->space = self->local;
    for (uint32_t i = 0; wants_stage && i < count; i++) {
        if (kinds[i] == XR_REFERENCE_SPACE_TYPE_STAGE) {
            return create(session, kinds[i], 0.0f, &self->space, error);
        }
    }
    return true;
}

static bool locate_in(XrSession session, XrSpace space, XrTime time, XrView views[2],
                      bool *are_located, rw_error *error) {
    XrViewLocateInfo info = {.type = XR_TYPE_VIEW_LOCATE_INFO,
                             .viewConfigurationType = XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO,
                             .displayTime = time,
                             .space = space};
    XrViewState state = {.type = XR_TYPE_VIEW_STATE};
    uint32_t count = 0;
    views[0] = views[1] = (XrView){.type = XR_TYPE_VIEW};
    bool answered = RW_XR(xrLocateViews(session, &info, &state, 2, &count, views), error);
    *are_located = answered && count == 2 &&
                   (state.viewStateFlags & XR_VIEW_STATE_POSITION_VALID_BIT) != 0 &&
                   (state.viewStateFlags & XR_VIEW_STATE_ORIENTATION_VALID_BIT) != 0;
    return answered;
}

bool rw_xr_play_area_locate_eyes(rw_xr_play_area *self, XrTime time, XrView views[2],
                                 bool *are_located, rw_error *error) {
    if (!locate_in(self->session, self->space, time, views, are_located, error)) {
        return false;
    }
    self->is_proven = self->is_proven || *are_located;
    if (self->is_proven || !rw_xr_play_area_is_stage(self)) {
        return true;
    }
    XrView unused[2];
    bool are_local = false;
    bool answered = locate_in(self->session, self->local, time, unused, &are_local, error);
    if (are_local && ++self->misses >= MOST_MISSES) {
        self->space = self->local;
    }
    return answered;
}
