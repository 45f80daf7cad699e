// Where things were before the last step, so that a picture can show them part of the way through
// it. What jumped is shown where it is now.
#ifndef RW_WORLD_PAST_H
#define RW_WORLD_PAST_H

#include "world/world.h"

// All zeros remembers nothing.
typedef struct rw_past {
    int64_t step_count; // of the world that is remembered; both arrays are in order of id
    struct rw_past_motion *bodies;
    int body_count, body_capacity;
    struct rw_past_replicant *replicants;
    int replicant_count, replicant_capacity;
} rw_past;

bool rw_past_remember(rw_past *past, const rw_world *world, rw_error *error);
void rw_past_free(rw_past *past);

typedef struct rw_instant {
    const rw_past *past;
    bool has_past; // whether that is of the step before
    float share, dt;
} rw_instant;

// `share` runs from 0, before the step, to 1, which is now.
static inline rw_instant rw_instant_in_last_step(const rw_past *past, const rw_world *world,
                                                 float share) {
    return (rw_instant){past, world->step_count == past->step_count + 1, share, world->scene.dt};
}

// Whether a displacement is a snap turn or a rewind.
bool rw_is_leap(rw_planar displacement);

// How a replicant is being drawn, which what it holds must follow.
typedef struct rw_carrier {
    bool is_blended;
    rw_pose before, now, drawn; // its base
} rw_carrier;

// Takes a copy of a replicant back through its last step. `seat` becomes the base that a view
// rides on. That has the whole of any displacement, since the play area moved to make up for it.
rw_carrier rw_wind_replicant_back(const rw_instant *at, rw_replicant *figure, rw_pose *seat);

// `by` is NULL for a body that no one holds.
rw_pose rw_wind_body_back(const rw_instant *at, const rw_body *body, const rw_carrier *by);

#endif
