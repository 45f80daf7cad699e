// What a walker's gait remembers. It is apart from gait.h because a replicant contains it.
#ifndef RW_REPLICANT_GAIT_STATE_H
#define RW_REPLICANT_GAIT_STATE_H

#include "ik/stepper.h"

typedef struct rw_gait {
    // In the world.
    rw_stepper stepper;
    rw_root root; // the base as of the latest update, with its velocity smoothed

    // In the replicant's frame.
    float lead; // how far the left foot is ahead of the right
    float sway, twist;
    float dip; // of the hips, as the legs part
    float sag; // of the hips, beyond that, so that the legs reach
    float hips_height;
    float foot_heights[RW_SIDE_COUNT]; // of the soles
    rw_pose ankles[RW_SIDE_COUNT];
} rw_gait;

#endif
