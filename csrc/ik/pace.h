// The timing and spacing of steps that suit a speed, a rate of turn and a body's size.
#ifndef RW_IK_PACE_H
#define RW_IK_PACE_H

#include "base/vector.h"

typedef struct rw_pace {
    float period;     // from one foot lifting to the other
    float swing_time; // longer than the period in a run, when both feet are off the ground
    float lead_time;  // from a foot landing to the body passing over it
    float half_width; // of the stance; wider in side steps, so that the feet do not meet
    float splay;      // how far each foot points out; more in turns, for the same reason
} rw_pace;

// `velocity` is in the body's own frame; `scale` is its legs' length over the reference person's.
// `haste` shortens the steps, from 1 for not at all.
rw_pace rw_pace_for(rw_vec3 velocity, float turn_rate, float scale, float half_width, float haste);

// The feet come no nearer to each other than this, side to side, at the reference height.
#define RW_NARROWEST_STANCE 0.115f

#endif
