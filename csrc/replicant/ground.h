// Ground: the static and kinematic surfaces within a body's limits of slope and step height.
#ifndef RW_REPLICANT_GROUND_H
#define RW_REPLICANT_GROUND_H

#include "replicant/replicant.h"

// The first surface from a step's height above `point` down to `depth` below it, however steep.
rw_footing rw_find_footing(const rw_replicant *replicant, rw_vec3 point, float depth);

bool rw_is_gentle(const rw_replicant *replicant, rw_vec3 normal);

// Whether a contact is with ground, for a foot or wheel that stands at the height `level`.
bool rw_is_ground(const rw_replicant *replicant, const rw_contact *contact, float level);

#endif
