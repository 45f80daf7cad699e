// What a policy sees of a replicant, in arrays whose size never varies.
#ifndef RW_REPLICANT_OBSERVE_H
#define RW_REPLICANT_OBSERVE_H

#include "replicant/replicant.h"

// All in the world's frame.
typedef struct rw_observation {
    rw_pose pose;
    rw_twist velocity;
    rw_pose parts[RW_PART_COUNT];
    rw_id collisions[RW_PART_COUNT]; // what each part is deepest in, or 0
    rw_id held[RW_SIDE_COUNT];
} rw_observation;

void rw_replicant_observe(rw_replicant *replicant, rw_observation *observation);

#endif
