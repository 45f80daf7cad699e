// Where a route may end.
#ifndef RW_NAV_GOAL_H
#define RW_NAV_GOAL_H

#include "nav/traveller.h"

typedef enum rw_verdict {
    RW_UNSUITABLE,
    RW_UNSUITABLE_AFTER_TRIAL, // it took long to find out, so a search makes only a few such
    RW_SUITABLE
} rw_verdict;

typedef enum rw_goal_kind {
    RW_GOAL_POINT,
    RW_GOAL_THING,   // somewhere near it that the judge accepts, as near as is worth while
    RW_GOAL_ANYWHERE // the nearest place that the judge accepts
} rw_goal_kind;

typedef struct rw_goal {
    rw_goal_kind kind;
    rw_outline outline; // of the thing, or just the point
    float radius;       // within which of that the base must stop
    bool has_heading;
    float heading;

    rw_id id; // the thing's
    rw_verdict (*judge)(void *context, rw_station station);
    void *context;
} rw_goal;

#endif
