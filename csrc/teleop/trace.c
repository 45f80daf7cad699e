#include "teleop/trace.h"

#include "ik/smoothing.h"
#include "teleop/tracked.h"

// Samples closer in time than this, in seconds, are one sample given twice.
#define SAME_SAMPLE 5e-4f

#define PEAK_MEMORY 0.5f
#define PEAK_GROWTH 1.25f

static rw_vec3 velocity_between(rw_vec3 from, rw_vec3 to, float duration) {
    return rw_scale(rw_sub(to, from), 1.0f / duration);
}

void rw_trace_update(rw_trace *trace, rw_vec3 position, float age, float dt, float slack) {
    trace->age += dt;
    trace->doubted_age = trace->in_doubt ? trace->doubted_age + dt : trace->age;
    if (!trace->known || trace->doubted_age > RW_LONGEST_FRAME) {
        *trace = (rw_trace){.known = true, .position = position, .age = age};
        return;
    }
    if (trace->doubted_age - age < SAME_SAMPLE) {
        return;
    }
    float duration = rw_max(trace->age - age, SAME_SAMPLE);
    rw_vec3 velocity = velocity_between(trace->position, position, duration);
    if (trace->in_doubt) {
        // After a spike it is near where it was; after a lasting jump, near where it jumped to.
        rw_vec3 onward = velocity_between(trace->doubted, position, trace->doubted_age - age);
        velocity = rw_length(onward) < rw_length(velocity) ? onward : velocity;
    } else if (rw_length(velocity) > PEAK_GROWTH * trace->peak + slack) {
        trace->in_doubt = true;
        trace->doubted = position;
        trace->doubted_age = age;
        return;
    }
    float peak = rw_max(rw_length(velocity), rw_follow(trace->peak, 0.0f, PEAK_MEMORY, duration));
    *trace = (rw_trace){
        .known = true, .position = position, .velocity = velocity, .age = age, .peak = peak};
}
