// The poses from which a hand can take a body, or bring its load to a place. They are wrists' poses
// in the replicant's frame.
#ifndef RW_ACTIONS_APPROACH_H
#define RW_ACTIONS_APPROACH_H

#include "actions/route.h"

// The palm or the fingertips stop just short of the body. With `two_handed`, each hand comes from
// its own side.
rw_choice rw_choose_approach(const rw_replicant *replicant, int side, const rw_collider *body,
                             bool two_handed);

// The bounds of the load in the world, from its wrist, with the hand at `rotation`.
rw_bounds rw_load_bounds(const rw_replicant *replicant, int side, rw_quat rotation);

#define RW_MAX_SPOTS 48

// Points in the world, best first.
typedef struct rw_spots {
    rw_vec3 items[RW_MAX_SPOTS];
    int count;
} rw_spots;

// Keeps the load level, and brings the middle of its underside to one of at least one spot.
rw_choice rw_choose_delivery(const rw_replicant *replicant, int side, const rw_spots *spots);

#endif
