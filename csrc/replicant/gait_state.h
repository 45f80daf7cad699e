// What a walker's gait remembers. It is apart from gait.h because a replicant contains it.
#ifndef RW_REPLICANT_GAIT_STATE_H
#define RW_REPLICANT_GAIT_STATE_H

#include "ik/skeleton.h"

typedef struct rw_gait {
    float phase;    // of the left leg's cycle, from 0 to 1
    rw_vec3 stride; // how far a foot swings ahead of the body, in the replicant's frame
    float lift;
    float hips_height, foot_heights[RW_SIDE_COUNT];
} rw_gait;

#endif
