// The base's velocity from arm swing or the sticks, with turns and rewinds.
#include "teleop/parts.h"

// A snap turn happens as the stick passes the first, and again only once it is within the second.
#define SNAPS 0.7f
#define SNAP_RESETS 0.3f

// A chair reverses for hands that point further round than this, and steers fully from this share
// of its top speed.
#define REVERSES (0.75f * RW_PI)
#define FULL_STEERING 0.3f

// What a chair can count on when it brakes, in m/s², on a poor floor.
#define BRAKING 2.5f

// A base that is this far from its latest checkpoint has been teleported.
#define TELEPORTED 1.0f

// (forward, left), rising from zero at the edge of the dead zone.
static rw_vec3 stick_of(const rw_operator_frame *frame, int side) {
    const rw_tracked_hand *hand = &frame->tracked->hands[side];
    rw_vec3 stick = hand->tracked ? rw_v3(hand->stick[1], -hand->stick[0], 0.0f) : (rw_vec3){0};
    float dead = frame->self->settings.dead_zone;
    float push = rw_clamp((rw_length(stick) - dead) / (1.0f - dead), 0.0f, 1.0f);
    return rw_scale(rw_normalize_or(stick, stick), push);
}

// The right stick turns. So does the left, in a chair or when it is the only one.
static bool left_stick_turns(const rw_operator_frame *frame) {
    return rw_has_wheels(frame->replicant) || !frame->tracked->hands[RW_RIGHT].tracked;
}

static void turn_by_stick(rw_operator_frame *frame) {
    rw_operator *self = frame->self;
    float left = left_stick_turns(frame) ? stick_of(frame, RW_LEFT).y : 0.0f;
    float turn = rw_clamp(stick_of(frame, RW_RIGHT).y + left, -1.0f, 1.0f);
    if (self->settings.turn == RW_TURN_SMOOTH) {
        frame->control.velocity.turn += self->settings.turn_speed * turn;
        return;
    }
    if (fabsf(turn) >= SNAPS && !self->has_snapped) {
        rw_add_displacement(&frame->control.displacement, (rw_vec3){0},
                            copysignf(self->settings.snap_angle, turn));
    }
    self->has_snapped = fabsf(turn) >= (self->has_snapped ? SNAP_RESETS : SNAPS);
}

static void move_by_stick(rw_operator_frame *frame) {
    const rw_operator *self = frame->self;
    rw_vec3 move = stick_of(frame, RW_LEFT), right = stick_of(frame, RW_RIGHT);
    move.y = left_stick_turns(frame) ? 0.0f : move.y;
    // A thumb that is turning strays forwards a little, and does not mean to go.
    move.x += fabsf(right.x) > 0.5f * fabsf(right.y) ? right.x : 0.0f;
    move = rw_scale(rw_limit_length(move, 1.0f), self->settings.stick_speed);
    if (!rw_has_wheels(frame->replicant)) { // forward is where the person looks
        rw_vec3 gaze = rw_direction_to_body(&self->calibration,
                                            rw_pointing(self->eyes.rotation, rw_unit_axis(0)));
        move = rw_add_scaled(rw_scale(gaze, move.x), rw_cross(rw_unit_axis(2), gaze), move.y);
    }
    frame->control.velocity = (rw_planar){move.x, move.y, 0.0f};
}

// A chair cannot go sideways, so it turns towards where the hands point.
static rw_planar chair_velocity(const rw_operator *self, rw_vec3 direction, float speed) {
    bool reverses = fabsf(rw_atan2(direction.y, direction.x)) > REVERSES;
    float steering = rw_min(speed / (FULL_STEERING * self->swing_settings.top_speed), 1.0f);
    return (rw_planar){speed * (reverses ? direction.x : rw_max(direction.x, 0.0f)), 0.0f,
                       self->settings.turn_speed * steering *
                           (reverses ? -direction.y : direction.y)};
}

static void stop_at_drops(rw_operator_frame *frame) {
    const rw_replicant *replicant = frame->replicant;
    rw_planar *velocity = &frame->control.velocity;
    rw_pose base = rw_displaced_base(replicant, frame->control.displacement);
    rw_vec3 told =
        rw_horizontal(rw_rotate(base.rotation, rw_v3(velocity->forward, velocity->left, 0)));
    rw_vec3 direction = rw_normalize_or(told, told);
    float rolling = rw_max(rw_dot(replicant->velocity.linear, direction), 0.0f);
    float unwatched = 2.0f * rw_clamp(frame->dt, replicant->scene->dt, RW_LONGEST_FRAME);
    float distance = rw_min(rw_max(rw_length(told), rolling), 10.0f) * unwatched;
    if (rw_has_wheels(replicant)) {
        distance += rw_min(0.5f * rolling * rolling / BRAKING, 5.0f);
    }
    if (rw_length(told) > 1e-6f && rw_meets_drop(frame, direction, distance)) {
        *velocity = (rw_planar){0};
        if (frame->self->swing_settings.step_down_response == RW_RESPONSE_REWIND) {
            rw_operator_rewind(frame->self);
        }
    }
}

static void move_by_swing(rw_operator_frame *frame) {
    rw_operator *self = frame->self;
    int ticks = frame->dt > 0.0f ? rw_tick_count(frame->dt) : 0;
    float distance = 0.0f;
    for (int i = 0; i < ticks; i++) {
        distance +=
            rw_swing_travel(&self->swing, &self->swing_settings, 1.0f, frame->dt / (float)ticks);
    }
    float speed = ticks > 0 ? distance / frame->dt : self->swing.speed;
    rw_vec3 direction = rw_direction_to_body(&self->calibration, self->swing.direction);
    frame->control.velocity = rw_has_wheels(frame->replicant)
                                  ? chair_velocity(self, direction, speed)
                                  : (rw_planar){speed * direction.x, speed * direction.y, 0.0f};
    stop_at_drops(frame);
}

static void lay_trail(rw_operator_frame *frame) {
    const rw_swing_settings *settings = &frame->self->swing_settings;
    rw_trail *trail = &frame->self->trail;
    rw_vec3 here = rw_displaced_base(frame->replicant, frame->control.displacement).position;
    rw_vec3 latest = trail->checkpoints[0];
    float gone = rw_distance(here, latest), spacing = settings->checkpoint_spacing;
    if (trail->count == 0 || gone > TELEPORTED + spacing) {
        trail->count = 0;
        rw_trail_add(trail, settings, here);
        return;
    }
    for (int i = 1; (float)i * spacing <= gone; i++) {
        rw_trail_add(trail, settings, rw_lerp(latest, here, (float)i * spacing / gone));
    }
}

static void jump_back(rw_operator_frame *frame) {
    rw_operator *self = frame->self;
    const rw_replicant *replicant = frame->replicant;
    rw_vec3 place =
        rw_trail_go_back(&self->trail, rw_trail_target(&self->trail, &self->swing_settings));
    rw_vec3 shift = rw_rotate(rw_quat_from_heading(-replicant->heading),
                              rw_limit_length(rw_sub(place, replicant->base.position), 10.0f));
    frame->control.displacement.forward = shift.x;
    frame->control.displacement.left = shift.y;
}

void rw_steer(rw_operator_frame *frame) {
    rw_operator *self = frame->self;
    int locomotion = self->settings.locomotion;
    lay_trail(frame);
    if (rw_fade_update(&self->fade, &self->swing_settings, frame->dt)) {
        jump_back(frame);
    }
    rw_swing_read(&self->swing, &self->swing_settings, frame->tracked, frame->dt);
    bool may_move = self->sees_head && self->fade.phase == RW_FADE_NONE;
    if (may_move && locomotion == RW_LOCOMOTION_ARM_SWING && frame->dt <= RW_LONGEST_FRAME) {
        move_by_swing(frame);
    } else {
        rw_swing_drop(&self->swing);
    }
    if (may_move && locomotion == RW_LOCOMOTION_STICK) {
        move_by_stick(frame);
    }
    if (may_move && locomotion != RW_LOCOMOTION_PUSH_RIM) {
        turn_by_stick(frame);
    }
}
