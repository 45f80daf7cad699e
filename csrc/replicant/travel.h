// Moving a base over the ground without the physics: all of a walker's moves, and a chair's
// displacements.
#ifndef RW_REPLICANT_TRAVEL_H
#define RW_REPLICANT_TRAVEL_H

#include "replicant/replicant.h"

// The base, raised, lowered and tilted onto any ground within a step of it.
rw_pose rw_settle(const rw_replicant *replicant, rw_pose base);

// Moves and turns the base as far as nothing blocks it.
void rw_travel(rw_replicant *replicant, rw_planar move);

// One step of a walker at the velocity that it was told, or of its fall.
void rw_walk(rw_replicant *replicant, rw_planar velocity);

#endif
