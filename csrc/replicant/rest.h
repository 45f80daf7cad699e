// Where a hand goes when it has nothing to do.
#ifndef RW_REPLICANT_REST_H
#define RW_REPLICANT_REST_H

#include "replicant/replicant.h"

// The wrist's pose, in the replicant's frame, on a given trunk. An empty hand swings at the side or
// pushes its rim. One that holds something carries it in front, clear of the body.
rw_pose rw_hand_rest(const rw_replicant *replicant, const rw_posture *trunk, int side);

// Ways to carry a load, for where there is no room for the first, which is the hand's rest. The
// later ones are higher, then nearer to the chest, and then out to the side.
#define RW_CARRYING_POSES 12
#define RW_NARROW_CARRYING_POSES 4 // no wider than the first
rw_pose rw_carrying_pose(const rw_replicant *replicant, const rw_posture *trunk, int side, int way);

#endif
