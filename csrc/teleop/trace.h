// A tracked point's velocity, from the times of its samples, without the tracker's spikes.
//
// A spike of one frame makes two fast samples, out and back, which no short average hides. So a
// sample that is much faster than the point has lately been waits for the next to bear it out.
// Steady movement is never delayed.
//
// A tracker that is slower than the display repeats its samples, often without saying how old they
// are. That would read as a stop and then a spike, so a position that comes again, bit for bit, is
// the same sample for as long as the tracker has lately kept one.
#ifndef RW_TELEOP_TRACE_H
#define RW_TELEOP_TRACE_H

#include <stdint.h>

#include "base/vector.h"

// A head's slack, which is more than anyone's first step.
#define RW_HEAD_SLACK 2.0f

// All zeros has seen nothing.
typedef struct rw_trace {
    int32_t known, in_doubt;
    rw_vec3 position, velocity; // as of the latest sample that was believed
    rw_vec3 doubted;
    float age, doubted_age; // seconds since each was sampled
    float peak;             // the greatest recent speed
    float still;            // seconds for which repeats have been taken to be standing still
    float patience;         // seconds for which the next will not be
} rw_trace;

// Takes a frame `dt` after the last, with a sample that is `age` old. `slack` is the rise in speed,
// in m/s, that is believed at once; it may be infinite. Returns the seconds since the sample
// before, or 0 if this one is not new or is the first.
float rw_trace_update(rw_trace *trace, rw_vec3 position, float age, float dt, float slack);

#endif
