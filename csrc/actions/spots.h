// Where a load could be put down.
#ifndef RW_ACTIONS_SPOTS_H
#define RW_ACTIONS_SPOTS_H

#include "actions/approach.h"

// The surface at or under a point. Returns its body's id, or 0 if there is none.
rw_id rw_find_spot_under(const rw_replicant *replicant, rw_vec3 point, rw_spots *spots);

// On the level tops of a body's shapes, far enough from their edges, and nearest to the hand first.
void rw_find_spots_on(const rw_replicant *replicant, int side, const rw_body *support,
                      rw_spots *spots);

// On a container's floor if that is not deep, and else over its opening. There are none if it is
// closed.
void rw_find_spots_in(const rw_replicant *replicant, int side, const rw_body *container,
                      rw_spots *spots);

#endif
