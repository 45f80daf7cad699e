// Driving a chair by its rims. A hand that holds one is coupled to it like a stiff, damped spring,
// so pushing, pulling and braking are all one thing: the wheel is made to keep up with the hand.
#include "ik/smoothing.h"
#include "replicant/wheelchair.h"
#include "teleop/parts.h"

// Seconds: of the filter on the hand's speed, and for the wheel to match it if strength allows.
#define HAND_LAG 0.02f
#define COUPLING_LAG 0.04f

// Slower hands than this, in m/s, are being held still: now, or over this many seconds.
#define STILL 0.04f
#define DRIFT_LAG 0.15f

// A hand keeps its hold out to this many times the distance at which it can take one.
#define KEEPS_HOLD 1.5f

static float distance_from_rim(const rw_physique *physique, rw_vec3 spoke) {
    float radius = RW_PUSH_RIM * physique->def.chair.wheel_radius;
    return rw_hypot(rw_hypot(spoke.x, spoke.z) - radius, spoke.y);
}

// From the middle of the rim's circle, in the replicant's frame. The rim is where the person sees
// it, or at its height above their own floor, where they feel it if they sit in a real chair.
static rw_vec3 from_hub(const rw_operator_frame *frame, int side) {
    const rw_operator *self = frame->self;
    const rw_physique *physique = &frame->replicant->physique;
    const rw_chair_def *chair = &physique->def.chair;
    rw_vec3 tracked = self->hands[side].trace.position;
    rw_pose wrist = rw_wrist_to_body(&self->calibration, physique, self->eyes, rw_pose_at(tracked));
    rw_vec3 seen = rw_sub(
        wrist.position, rw_v3(0.0f, 0.5f * chair->width * rw_side_sign(side), chair->wheel_radius));
    rw_vec3 felt = rw_v3(seen.x, seen.y, tracked.z - chair->wheel_radius);
    // Where the two are far apart, the upper half wins: that is what people push.
    bool is_better = distance_from_rim(physique, felt) < distance_from_rim(physique, seen) ||
                     (seen.z < 0.25f * chair->wheel_radius && felt.z > 0.5f * chair->wheel_radius);
    return self->calibration.seated && felt.z > 0.0f && is_better ? felt : seen;
}

static void update_grip(rw_operator_frame *frame, int side) {
    rw_operator *self = frame->self;
    rw_operator_hand *hand = &self->hands[side];
    const rw_physique *physique = &frame->replicant->physique;
    rw_vec3 spoke = from_hub(frame, side);
    float distance = distance_from_rim(physique, spoke);
    float reach = self->settings.rim_reach * (hand->rim.holds ? KEEPS_HOLD : 1.0f);
    if (!hand->squeezes || distance > reach || !rw_can_use_arm(frame->replicant, side)) {
        hand->rim = (rw_rim_grip){0};
        return;
    }
    rw_vec3 along = rw_normalize_or(rw_v3(spoke.z, 0.0f, -spoke.x), rw_unit_axis(0));
    rw_vec3 velocity = rw_hand_velocity_to_body(&self->calibration, physique, hand->trace.velocity);
    float speed = rw_dot(velocity, along) / RW_PUSH_RIM;
    hand->rim.speed =
        hand->rim.holds ? rw_follow(hand->rim.speed, speed, HAND_LAG, frame->dt) : speed;
    hand->rim.drift =
        hand->rim.holds ? rw_follow(hand->rim.drift, speed, DRIFT_LAG, frame->dt) : speed;
    hand->rim.holds = true;
}

static float torque_on(rw_operator_frame *frame, int side) {
    const rw_replicant *replicant = frame->replicant;
    const rw_chair_def *chair = &replicant->physique.def.chair;
    rw_rim_grip *rim = &frame->self->hands[side].rim;
    // A torque holds until the next frame, so slow frames need a softer coupling to be stable.
    float dt = rw_min(frame->dt, RW_LONGEST_FRAME);
    float lag = rw_max(COUPLING_LAG, 2.0f * rw_max(dt, replicant->scene->dt));
    float behind = rim->speed - rw_wheel_speed(replicant, side), slip = rim->slip + behind * dt;
    float acceleration = (behind + 0.25f * slip / lag) / lag;
    float torque = 0.5f * chair->mass * acceleration * chair->wheel_radius;
    // Beyond the rider's strength, the rim slides through the hand.
    rim->slip = fabsf(torque) < chair->max_torque ? slip : rim->slip;
    return rw_clamp(torque, -chair->max_torque, chair->max_torque);
}

void rw_push_rims(rw_operator_frame *frame) {
    rw_operator *self = frame->self;
    const rw_chair_def *chair = &frame->replicant->physique.def.chair;
    bool drives = self->settings.locomotion == RW_LOCOMOTION_PUSH_RIM && self->sees_head &&
                  self->fade.phase == RW_FADE_NONE && rw_has_wheels(frame->replicant);
    if (!drives) {
        self->hands[RW_LEFT].rim = self->hands[RW_RIGHT].rim = (rw_rim_grip){0};
        return;
    }
    // The record has one brake for both wheels. It is used if it is the stronger.
    bool brakes = chair->max_brake >= chair->max_torque;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        update_grip(frame, side);
        const rw_rim_grip *rim = &self->hands[side].rim;
        brakes = brakes && rim->holds && rw_min(fabsf(rim->speed), fabsf(rim->drift)) < STILL;
    }
    frame->control.base_mode = RW_BASE_TORQUE;
    frame->control.brake = brakes ? chair->max_brake : 0.0f;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_rim_grip *rim = &self->hands[side].rim;
        rim->slip = brakes ? 0.0f : rim->slip;
        frame->control.torques[side] = rim->holds && !brakes ? torque_on(frame, side) : 0.0f;
    }
}
