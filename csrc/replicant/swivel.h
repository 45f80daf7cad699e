// Keeps elbows and knees out of walls, by turning them about the line between the limb's ends.
// A limb is its three solved joints. Everything is in the replicant's frame.
#ifndef RW_REPLICANT_SWIVEL_H
#define RW_REPLICANT_SWIVEL_H

#include "replicant/replicant.h"

typedef enum rw_swivel {
    RW_SWIVEL_CLEAR,
    RW_SWIVEL_NEAR,
    RW_SWIVEL_TURNED
} rw_swivel;

// Looks at the first thing that would block a hand, along the upper bone. If the joint is in or
// beyond it, sets `pole` to the target that turns it no further than to where it just touches.
rw_swivel rw_turn_from_wall(const rw_replicant *replicant, const rw_pose limb[3], float radius,
                            rw_ik_target *pole);

// Whether the building hides the joint, as in a corner, where a turn from one wall may lead into
// the next. If so, sets `pole` to the target for the nearest place with room, or else the roomiest.
// `trunk` is a point near the limb's root that is surely not in a wall, as a shoulder may be.
bool rw_turn_into_sight(const rw_replicant *replicant, rw_vec3 trunk, const rw_pose limb[3],
                        float radius, rw_ik_target *pole);

#endif
