// Distances to a goal along the floor, quick enough to ask for in every step.
#ifndef RW_NAV_GEODESIC_H
#define RW_NAV_GEODESIC_H

#include "nav/goal.h"

// The field of the last goal. It is kept for as long as the goal and the obstacles stay as they
// are, and gives the same answers as a new one.
typedef struct rw_geodesic rw_geodesic;

void rw_geodesic_destroy(rw_geodesic *geodesic);

// From a position to the goal's outline, or infinity. `*cache` may be NULL at first.
bool rw_geodesic_distance(rw_geodesic **cache, const rw_traveller *traveller, const rw_goal *goal,
                          rw_vec3 position, float *distance, rw_error *error);

typedef struct rw_bearing {
    float distance;
    rw_point way; // of unit length, along the shortest way from there; zeros if there is none
} rw_bearing;

// With `is_unchanged`, the caller vouches that no obstacle has moved since it last asked, which
// saves looking at every body.
bool rw_geodesic_bearing(rw_geodesic **cache, const rw_traveller *traveller, const rw_goal *goal,
                         rw_vec3 position, bool is_unchanged, rw_bearing *bearing, rw_error *error);

#endif
