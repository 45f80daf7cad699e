// Following the legs of a route.
#ifndef RW_ACTIONS_COURSE_H
#define RW_ACTIONS_COURSE_H

#include "actions/action.h"

// As many of the way's legs as fit. Returns whether that is all of them.
bool rw_course_set(rw_course *course, const rw_way *way);

static inline bool rw_course_is_done(const rw_course *course) {
    return course->index == course->count;
}

// Notes how far the base has come. Returns false if it has been put too far off to steer back.
bool rw_course_advance(rw_course *course, const rw_replicant *replicant);

// The velocity for the next step. With `halting` it brakes, and keeps to the course as it does.
rw_planar rw_course_steer(rw_course *course, const rw_replicant *replicant,
                          const rw_action_def *def, bool halting);

// Stations along what is left, about `spacing` apart, from where the base should be now. Returns
// how many: at least 1, and at most `most`.
int rw_course_ahead(const rw_course *course, float spacing, rw_station *stations, int most);

// Of what is left, in metres.
float rw_course_length(const rw_course *course);

#endif
