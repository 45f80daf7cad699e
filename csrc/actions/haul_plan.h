// Where to take hold of a door or drawer from, and how to move with it.
#ifndef RW_ACTIONS_HAUL_PLAN_H
#define RW_ACTIONS_HAUL_PLAN_H

#include "actions/driver.h"
#include "nav/barrier.h"

// A way to the place from which one haul gets furthest with a chore, by one of `sides`. As
// rw_plan_way; but if it can get near and do nothing there, the barrier's kind is RW_BARRIER_DOOR.
bool rw_plan_to_haul(const rw_driver *driver, const rw_traveller *traveller, const rw_chore *chore,
                     int32_t sides, rw_way *way, rw_barrier *barrier);

// Sets the chore's haul to the best from where the replicant is. Returns false if there is none.
bool rw_plan_haul(const rw_driver *driver, const rw_traveller *traveller, rw_chore *chore,
                  int32_t sides);

// 1 or -1, for the side of a door's shut leaf that a point is on.
float rw_side_of_door(const rw_body *door, rw_vec3 point);

#endif
