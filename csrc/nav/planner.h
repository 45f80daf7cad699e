// Planning a route. Each plan makes its own map and frees it, so it depends on nothing but the
// world as it is now.
#ifndef RW_NAV_PLANNER_H
#define RW_NAV_PLANNER_H

#include "nav/barrier.h"
#include "nav/legs.h"

// Fills in an empty way, whose items the caller frees in either case, or else the barrier.
bool rw_plan_way(const rw_traveller *traveller, const rw_goal *goal, rw_way *way,
                 rw_barrier *barrier);

// A place that the traveller can get to.
typedef struct rw_site {
    rw_station station; // at one heading that it can have there
    float room;         // at that heading, up to RW_AMPLE_ROOM
    float turning_room; // negative if it cannot turn right round on the spot
} rw_site;

// One for each cell of the map that has any, no further than `range` away. The caller frees
// `*sites`.
bool rw_find_sites(const rw_traveller *traveller, float range, rw_site **sites, int *count,
                   rw_error *error);

#endif
