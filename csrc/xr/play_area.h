// The space that everything is located in: the stage, or failing that the local space.
#ifndef RW_XR_PLAY_AREA_H
#define RW_XR_PLAY_AREA_H

#include "xr/runtime.h"

// Its handles go with the session.
typedef struct rw_xr_play_area {
    XrSession session;
    XrSpace space, local; // the one in use, and the one to fall back on
    bool is_proven;       // the eyes have been located in the one in use
    int misses;
} rw_xr_play_area;

// The local space starts at the head, so the floor is taken to be `eye_height` metres below it.
bool rw_xr_play_area_open(rw_xr_play_area *self, XrSession session, bool wants_stage,
                          float eye_height, rw_error *error);

static inline bool rw_xr_play_area_is_stage(const rw_xr_play_area *self) {
    return self->space != self->local;
}

// The two eyes' predicted poses and frusta, which must not be read unless `are_located`.
bool rw_xr_play_area_locate_eyes(rw_xr_play_area *self, XrTime time, XrView views[2],
                                 bool *are_located, rw_error *error);

#endif
