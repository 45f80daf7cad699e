// Walking about the play area.
#include "ik/smoothing.h"
#include "replicant/stops.h"
#include "replicant/travel.h"
#include "teleop/parts.h"

// The feet stay put for a sway or a glance. Beyond these they catch up, until they are all but
// there. Metres and radians.
#define SWAY 0.05f
#define GLANCE 0.6f
#define STEPPED 0.003f
#define TURNED 0.02f
#define STEP_LAG 0.05f
#define TURN_LAG 0.25f

// At the reference height: how far a head that has been lowered by STOOP goes from over the feet,
// and how far one leans over what blocks them.
#define STOOP 0.5f
#define STOOPING_LEAN 0.5f
#define BLOCKED_LEAN 0.4f

// From the head's joint to a wall, at the reference height. It keeps the eyes out of it.
#define HEAD_ROOM 0.2f

// A body that is swinging its arms faces the way that it goes, up to this far from its gaze.
#define WALKING_GLANCE 0.9f

// The most that one frame, or all the frames between two steps, can move the walker.
#define LONGEST_MOVE 5.0f

static float heading_in_body(const rw_operator *self, rw_vec3 direction) {
    direction = rw_direction_to_body(&self->calibration, direction);
    return rw_atan2(direction.y, direction.x);
}

static float wanted_turn(rw_operator *self, float dt) {
    rw_vec3 ahead = rw_rotate(rw_quat_from_heading(self->calibration.facing), rw_unit_axis(0));
    float goal = heading_in_body(self, rw_pointing(self->eyes.rotation, ahead));
    bool walks = self->swing.speed > 0.1f;
    if (walks) {
        float aside = rw_wrap_angle(heading_in_body(self, self->swing.direction) - goal);
        goal += rw_clamp(aside, -WALKING_GLANCE, WALKING_GLANCE);
    }
    self->is_turning = fabsf(goal) > (self->is_turning || walks ? TURNED : GLANCE);
    return self->is_turning ? goal * rw_lag_share(TURN_LAG, dt) : 0.0f;
}

static rw_vec3 head_in_body(const rw_operator *self, const rw_physique *physique) {
    return rw_pose_to_body(&self->calibration, physique, rw_pose_at(self->head.position)).position;
}

// Someone who bends down puts their head out ahead without taking a step.
static float stooping_lean(const rw_physique *physique, rw_vec3 head) {
    float lowered = (rw_upright_head(physique).z - head.z) / physique->scale;
    return STOOPING_LEAN * physique->scale * rw_ease(lowered, 0.1f * STOOP, STOOP);
}

static rw_vec3 beyond(rw_vec3 head, float radius) {
    return rw_sub(rw_horizontal(head), rw_limit_length(rw_horizontal(head), radius));
}

static rw_vec3 wanted_shift(rw_operator *self, const rw_physique *physique, float dt) {
    rw_vec3 head = head_in_body(self, physique);
    rw_vec3 gap = beyond(head, stooping_lean(physique, head));
    self->is_stepping = rw_length(gap) > (self->is_stepping ? STEPPED : SWAY);
    float share = self->is_stepping ? rw_lag_share(STEP_LAG, dt) : 0.0f;
    return rw_limit_length(rw_scale(gap, share), LONGEST_MOVE);
}

// Slides the play area, so that the head is neither far from a blocked body nor in a wall. It goes
// only against the way that was `blocked`, so that the person still gets along the wall.
static void push_back(rw_operator *self, const rw_replicant *walker, rw_vec3 blocked) {
    const rw_physique *physique = &walker->physique;
    rw_vec3 head = head_in_body(self, physique), over_feet = rw_v3(0, 0, head.z);
    bool is_blocked = rw_length(blocked) > 1e-4f;
    rw_vec3 way = rw_normalize_or(is_blocked ? blocked : rw_horizontal(head), (rw_vec3){0});
    float lean = rw_dot(head, way);
    if (lean < STEPPED) {
        return;
    }
    float most = rw_max(BLOCKED_LEAN * physique->scale, stooping_lean(physique, head));
    rw_vec3 allowed = rw_add_scaled(over_feet, way, is_blocked ? rw_min(lean, most) : lean);
    allowed = rw_in_sight_of(walker, over_feet, allowed, HEAD_ROOM * physique->scale);
    rw_shift_origin(&self->calibration, physique, rw_scale(way, lean - rw_dot(allowed, way)));
}

// The move is tried on a copy of the walker. The play area then follows only as much of it as the
// step will make, and so stays exactly where it is in the world.
static void follow(rw_operator_frame *frame, rw_vec3 shift, float turn) {
    rw_operator *self = frame->self;
    rw_planar *pending = &frame->control.displacement;
    rw_replicant trial = *frame->replicant;
    if (pending->forward != 0.0f || pending->left != 0.0f || pending->turn != 0.0f) {
        rw_travel(&trial, *pending);
    }
    rw_pose from = trial.base;
    float heading = trial.heading, length = rw_length(shift);
    rw_vec3 direction = rw_rotate(from.rotation, rw_normalize_or(shift, shift));
    bool stays = rw_hypot(pending->forward, pending->left) > LONGEST_MOVE ||
                 (length > 0.0f && rw_meets_drop(frame, direction, length));
    rw_travel(&trial, stays ? (rw_planar){0, 0, turn} : (rw_planar){shift.x, shift.y, turn});

    rw_vec3 made = rw_horizontal(rw_untransform(from, trial.base.position));
    turn = rw_wrap_angle(trial.heading - heading);
    rw_add_displacement(pending, made, turn);
    rw_shift_origin(&self->calibration, &trial.physique, made);
    self->calibration.facing = rw_wrap_angle(self->calibration.facing + turn);
    push_back(self, &trial, rw_rotate(rw_quat_from_heading(-turn), rw_sub(shift, made)));
}

void rw_roam(rw_operator_frame *frame) {
    rw_vec3 shift = wanted_shift(frame->self, &frame->replicant->physique, frame->dt);
    float turn = wanted_turn(frame->self, frame->dt);
    if (rw_length(shift) > 0.0f || turn != 0.0f) {
        follow(frame, shift, turn);
    }
}
