// A rider's free hands push the rims. They follow the wheels, and never move them.
#ifndef RW_REPLICANT_RIMS_H
#define RW_REPLICANT_RIMS_H

#include "replicant/replicant.h"

// Once a step. A wheel that coasts runs through the hand.
void rw_strokes_update(rw_replicant *rider, const rw_control *control);

// In the replicant's frame.
rw_pose rw_rim_wrist(const rw_replicant *rider, int side);

#endif
