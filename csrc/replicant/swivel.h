// Keeps elbows and knees out of walls, by turning them about the line between the limb's ends.
#ifndef RW_REPLICANT_SWIVEL_H
#define RW_REPLICANT_SWIVEL_H

#include "replicant/replicant.h"

// Each takes a limb that has just been solved in the replicant's posture, and solves it again if it
// must. Where no turn leaves the joint on this side of the building, the limb's end gives way.
void rw_swivel_elbow(rw_replicant *replicant, int side);
void rw_swivel_knee(rw_replicant *replicant, int side);

// The same, but it leaves alone a knee that is only near a wall, or against furniture.
void rw_bring_knee_into_sight(rw_replicant *replicant, int side);

#endif
