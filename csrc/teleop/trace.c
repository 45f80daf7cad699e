#include "teleop/trace.h"

#include "ik/smoothing.h"
#include "teleop/tracked.h"

// Samples closer in time than this, in seconds, are one sample given twice.
#define SAME_SAMPLE 5e-4f

// No tracker keeps a sample for longer than this, in seconds. The point had stopped.
#define LONGEST_KEPT 0.07f

#define MEMORY 0.5f
#define PEAK_GROWTH 1.25f

static rw_vec3 velocity_between(rw_vec3 from, rw_vec3 to, float duration) {
    return rw_scale(rw_sub(to, from), 1.0f / duration);
}

// Learns how long the tracker keeps a sample. Returns false for one that is only being kept.
static bool is_new(rw_trace *trace, rw_vec3 position, float since, float dt) {
    rw_vec3 latest = trace->in_doubt ? trace->doubted : trace->position;
    if (position.x == latest.x && position.y == latest.y && position.z == latest.z) {
        bool has_stopped = since > trace->patience;
        trace->still += has_stopped ? since : 0.0f;
        trace->patience = has_stopped ? 0.0f : trace->patience;
        return has_stopped;
    }
    float kept = trace->still + since;
    if (kept > dt + SAME_SAMPLE && kept <= LONGEST_KEPT) {
        trace->age += trace->still;
        trace->patience = kept - 0.5f * dt;
    } else {
        trace->patience = rw_follow(trace->patience, 0.0f, MEMORY, since);
    }
    trace->still = 0.0f;
    return true;
}

static void believe_or_doubt(rw_trace *trace, rw_vec3 position, float age, float slack) {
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
    trace->in_doubt = false;
    trace->position = position;
    trace->velocity = velocity;
    trace->age = age;
    trace->peak = rw_max(rw_length(velocity), rw_follow(trace->peak, 0.0f, MEMORY, duration));
}

float rw_trace_update(rw_trace *trace, rw_vec3 position, float age, float dt, float slack) {
    trace->age += dt;
    trace->doubted_age = trace->in_doubt ? trace->doubted_age + dt : trace->age;
    if (!trace->known || trace->doubted_age > RW_LONGEST_FRAME) {
        *trace = (rw_trace){.known = true, .position = position, .age = age};
        return 0.0f;
    }
    float since = trace->doubted_age - age;
    if (since < SAME_SAMPLE || !is_new(trace, position, since, dt)) {
        return 0.0f;
    }
    believe_or_doubt(trace, position, age, slack);
    return since;
}
