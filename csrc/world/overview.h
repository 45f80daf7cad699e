// What the viewer in a browser shows of a world. It only reads.
#ifndef RW_WORLD_OVERVIEW_H
#define RW_WORLD_OVERVIEW_H

#include "world/camera.h"

#define RW_MAX_ROUTE_POINTS 1024

// Replaces the list's items with all that a camera high above the world would be given.
bool rw_world_draw_all(const rw_world *world, float cutaway, rw_draw_list *list, rw_error *error);

// Points on the ground along what is left of the route that a replicant is following. Returns how
// many, which is 0 if it follows none.
int rw_route_ahead(const rw_driver *driver, rw_vec3 points[RW_MAX_ROUTE_POINTS]);

// The same, for a journey that the replicant's own driver need not have. It may be NULL.
int rw_journey_ahead(const rw_action *action, const rw_replicant *replicant,
                     rw_vec3 points[RW_MAX_ROUTE_POINTS]);

// It changes when a route begins, is planned again or ends, and is 0 while there is none.
uint64_t rw_routes_digest(const rw_world *world);

#endif
