#include "replicant/rims.h"

#include "replicant/arms.h"
#include "replicant/wheelchair.h"

// The hand rests this far forward of the top of the wheel, and strokes this far to either side of
// there, in radians.
#define RESTING_ANGLE 0.25f
#define HALF_STROKE 0.5f

// In radians a second: the slowest wheel that is pushed, and the hand going back to rest.
#define LEAST_RATE 0.05f
#define SETTLING_RATE 1.5f

// How far a hand rises on its way back, at the reference height.
#define RECOVERY_LIFT 0.03f

// The wheel's rate of turn if it is being driven, and otherwise 0.
static float driven_rate(const rw_replicant *rider, const rw_control *control, int side) {
    const rw_physique *physique = &rider->physique;
    float rate = rw_wheel_speed(rider, side) / physique->def.chair.wheel_radius;
    float push = control->base_mode == RW_BASE_TORQUE
                     ? control->torques[side]
                     : rw_wheel_speed_for(physique, side, control->velocity);
    return push * rate > 0.0f && fabsf(rate) > LEAST_RATE ? rate : 0.0f;
}

static void update_stroke(rw_stroke *stroke, float rate, float scale, float dt) {
    float way = copysignf(1.0f, rate), lift = 0.0f;
    if (rate == 0.0f) {
        stroke->angle = rw_approach(stroke->angle, 0.0f, SETTLING_RATE * dt);
        stroke->recovering = false;
    } else if (stroke->recovering) {
        // Quickest and highest half way back, and quicker for a faster wheel.
        float middle = 1.0f - stroke->angle * stroke->angle / (HALF_STROKE * HALF_STROKE);
        float speed = (1.6f + 0.4f * fabsf(rate)) * (0.45f + middle);
        stroke->angle = rw_approach(stroke->angle, -way * HALF_STROKE, speed * dt);
        stroke->recovering = stroke->angle != -way * HALF_STROKE;
        lift = RECOVERY_LIFT * scale * middle;
    } else {
        stroke->angle = rw_approach(stroke->angle, way * HALF_STROKE, fabsf(rate) * dt);
        stroke->recovering = stroke->angle == way * HALF_STROKE;
    }
    stroke->lift = rw_approach(stroke->lift, lift, 0.5f * dt);
}

void rw_strokes_update(rw_replicant *rider, const rw_control *control) {
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        update_stroke(&rider->poise.strokes[side], driven_rate(rider, control, side),
                      rider->physique.scale, rider->scene->dt);
    }
}

rw_pose rw_rim_wrist(const rw_replicant *rider, int side) {
    const rw_physique *physique = &rider->physique;
    const rw_stroke *stroke = &rider->poise.strokes[side];
    float wheel = physique->def.chair.wheel_radius;
    rw_sine_cosine spoke = rw_sin_cos(RESTING_ANGLE + stroke->angle);
    float radius = RW_PUSH_RIM * wheel + 0.085f * physique->sizes.hand + stroke->lift;
    // The hand stays within the chair's width, so that it fits wherever the chair does.
    float across = 0.5f * physique->def.chair.width - 0.036f * physique->sizes.hand;
    rw_vec3 wrist = {radius * spoke.sine, rw_side_sign(side) * across,
                     wheel + radius * spoke.cosine};
    return rw_make_pose(wrist, rw_hand_pointing(side, 0.0f, 1.1f + 0.3f * stroke->angle));
}
