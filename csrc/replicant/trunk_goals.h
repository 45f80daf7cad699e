// The goals of the hips, chest and head: a trunk that the body can take, nearest to its targets.
#ifndef RW_REPLICANT_TRUNK_GOALS_H
#define RW_REPLICANT_TRUNK_GOALS_H

#include "replicant/goals.h"

// Whether the trunk is placed by something other than the stance.
bool rw_is_trunk_driven(const rw_control *control);

// Starts from `posture`. Each target moves its own bone, and carries those above it along.
void rw_set_trunk_goals(rw_replicant *replicant, const rw_control *control,
                        const rw_posture *posture, rw_goals *goals);

#endif
