#include "ik/pace.h"

#include "ik/smoothing.h"

// The reference person takes 103 steps a minute at 1.1 m/s, as people in the CMU database do.
#define USUAL_SPEED 1.1f
#define USUAL_PERIOD 0.58f
#define SLOWEST_PERIOD 0.66f
#define SHUFFLE_PERIOD 0.42f
#define QUICKEST_PERIOD 0.15f

// The part of its cycle for which a walking foot is on the ground, and the least for a running one.
#define DUTY 0.59f
#define LEAST_DUTY 0.2f

// The furthest that the body goes in a step, or over a standing foot.
#define SIDE_STEP 0.19f
#define TURN_STEP 0.5f
#define STANCE_FORWARDS 0.77f
#define STANCE_BACKWARDS 0.56f
#define STANCE_SIDEWAYS 0.3f

// A heel can rise to lengthen a trailing leg, so forwards the foot lands this much less far ahead.
#define HEEL_ALLOWANCE 0.13f

// How far a foot may point in, in a turn.
#define PIGEON_TOE 0.2f

// Bodies of different sizes walk alike at equal speed² / length, and their times go as √length.
static float natural_period(float speed, float forwardness, float scale) {
    float root = sqrtf(scale), relative = speed / (USUAL_SPEED * root);
    float period = rw_min(USUAL_PERIOD / sqrtf(relative + 1e-6f), SLOWEST_PERIOD);
    period *= 1.0f + 0.2f * rw_min(forwardness, 0.0f);
    return root * rw_mix(SHUFFLE_PERIOD, period, rw_ease(relative, 0.0f, 0.4f));
}

rw_pace rw_pace_for(rw_vec3 velocity, float turn_rate, float scale, float half_width, float haste) {
    float speed = rw_length(velocity) + 1e-6f, sideways = fabsf(velocity.y) + 1e-6f;
    float turning = fabsf(turn_rate) + 1e-6f, forwardness = velocity.x / speed;
    float period = rw_min(natural_period(speed, forwardness, scale) / haste,
                          rw_min(SIDE_STEP * scale / sideways, TURN_STEP / turning));
    period = rw_max(period, QUICKEST_PERIOD * sqrtf(scale));

    float longest = rw_mix(STANCE_BACKWARDS, STANCE_FORWARDS, 0.5f + 0.5f * forwardness);
    float stance = scale * rw_min(longest / speed, STANCE_SIDEWAYS / sideways);
    stance = rw_clamp(stance, 2.0f * LEAST_DUTY * period, 2.0f * DUTY * period);
    float trailing = rw_max(forwardness, 0.0f) * rw_ease(speed * stance / scale, 0.3f, 0.7f);
    return (rw_pace){
        .period = period,
        .swing_time = 2.0f * period - stance,
        .lead_time = (0.5f - HEEL_ALLOWANCE * trailing) * stance,
        .half_width = rw_max(half_width, 0.5f * (RW_NARROWEST_STANCE * scale + sideways * period)),
        .splay = rw_max(0.5f * turning * period - 0.5f * PIGEON_TOE, 0.0f)};
}
