// What the control record asks of each limb in this step: its target, the clip, or rest. Nothing
// here knows what is in the way. Everything is in the replicant's frame.
#ifndef RW_REPLICANT_GOALS_H
#define RW_REPLICANT_GOALS_H

#include "replicant/replicant.h"

typedef struct rw_goals {
    // The head, hips and chest always have a whole pose. Any other limb's rotation may be four
    // zeros. A weight of 0 is rest, or for the trunk a pose that it takes at leisure.
    rw_ik_target limbs[RW_LIMB_COUNT];
    rw_shrug shrugs[RW_SIDE_COUNT];
    bool upright; // the trunk stays within the hull
} rw_goals;

// Also moves the stance and the tracker on by a step.
void rw_goals_update(rw_replicant *replicant, const rw_control *control, rw_goals *goals);

// Those of a body that does nothing.
void rw_goals_at_rest(const rw_replicant *replicant, rw_goals *goals);

// The trunk that the body would settle into if one wrist's target were `wrist`, or with NULL if it
// had none. Returns the stance.
rw_stance rw_expected_trunk(const rw_replicant *replicant, int side, const rw_vec3 *wrist,
                            rw_posture *trunk);

#endif
