// Curves and filters for what moves over time.
#ifndef RW_IK_SMOOTHING_H
#define RW_IK_SMOOTHING_H

#include "base/vector.h"

static inline float rw_mix(float from, float to, float fraction) {
    return from + (to - from) * fraction;
}

// From 0 at `start` to 1 at `end`, level at both and beyond.
static inline float rw_ease(float value, float start, float end) {
    float t = rw_clamp((value - start) / (end - start), 0.0f, 1.0f);
    return t * t * (3.0f - 2.0f * t);
}

// The share of a gap that closes in `dt` with the time constant `lag`: nearly 1 - exp(-dt / lag).
static inline float rw_lag_share(float lag, float dt) {
    return rw_min(dt / (lag + 0.5f * dt), 1.0f);
}

// It arrives in the end, so that a body at rest is exactly still.
static inline float rw_follow(float value, float goal, float lag, float dt) {
    return fabsf(goal - value) < 1e-5f ? goal : rw_mix(value, goal, rw_lag_share(lag, dt));
}

static inline rw_vec3 rw_follow_each(rw_vec3 value, rw_vec3 goal, float lag, float dt) {
    return rw_v3(rw_follow(value.x, goal.x, lag, dt), rw_follow(value.y, goal.y, lag, dt),
                 rw_follow(value.z, goal.z, lag, dt));
}

// A filter with no jump in its rate, for what would jerk behind rw_follow.
typedef struct rw_spring {
    float value, rate;
} rw_spring;

// Critically damped, and `lag` behind a goal that moves steadily. It takes the goal to have been
// there for half of `dt`, so that it trails by the same time at any frame rate.
static inline float rw_spring_follow(rw_spring *spring, float goal, float lag, float dt) {
    float frequency = 2.0f / (lag + 0.5f * dt), decay = rw_exp(-frequency * dt);
    float gap = spring->value - goal, push = (spring->rate + frequency * gap) * dt;
    bool arrived = fabsf(gap) < 1e-5f && fabsf(spring->rate) < 1e-4f;
    *spring = arrived ? (rw_spring){goal, 0.0f}
                      : (rw_spring){goal + (gap + push) * decay,
                                    (spring->rate - frequency * push) * decay};
    return spring->value;
}

#endif
