// The search over position and heading: A* through short legs, which keeps the first station that
// comes into each small box of the two.
#ifndef RW_NAV_SEARCH_H
#define RW_NAV_SEARCH_H

#include "nav/field.h"
#include "nav/legs.h"

// How near a search came.
typedef struct rw_attempt {
    rw_station nearest;
    bool came_within_radius;
} rw_attempt;

// Adds the way from `start` to an empty one, or returns false. With no field it spreads evenly.
// A fine search has boxes of half the size. A map can have one search of each kind.
bool rw_search(rw_map *map, rw_distance_field *field, const rw_goal *goal, rw_station start,
               bool is_fine, rw_way *way, rw_attempt *attempt);

// Marks as visited all that the traveller can get to without going further than `range` away.
void rw_explore(rw_map *map, rw_station start, float range);

// Replaces a way with one of fewer and longer legs, that costs no more. With `ends_facing_anyhow`
// it may end at another heading.
bool rw_smooth(rw_map *map, rw_way *way, bool ends_facing_anyhow);

#endif
