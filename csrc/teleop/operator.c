#include "teleop/operator.h"

#include "ik/smoothing.h"
#include "teleop/parts.h"

// Arm swing's top speed with a body, in m/s: a brisk walk.
#define WALKING_SPEED 1.4f

#define FLOOR_LAG 0.1f

void rw_operator_init(rw_operator *self, const rw_replicant *replicant) {
    const rw_physique *physique = &replicant->physique;
    *self = (rw_operator){.id = replicant->id,
                          .settings = rw_operator_defaults(),
                          .swing_settings = rw_swing_defaults(),
                          .calibration = rw_calibration_default(physique),
                          .eyes = rw_pose_at(rw_upright_eyes(physique)),
                          .floor = replicant->base.position.z};
    self->settings.locomotion =
        rw_has_wheels(replicant) ? RW_LOCOMOTION_PUSH_RIM : RW_LOCOMOTION_ARM_SWING;
    self->swing_settings.top_speed = rw_min(WALKING_SPEED, physique->def.max_speed);
    // A drop is whatever the body could not come back up.
    self->swing_settings.max_step = physique->step_height + 0.01f;
    self->swing_settings.ground_layers = RW_LAYERS_FIXED;
}

bool rw_operator_configure(rw_operator *self, const rw_replicant *replicant,
                           const rw_operator_settings *settings, const rw_swing_settings *swing,
                           rw_error *error) {
    if (!rw_operator_settings_check(settings, error) || !rw_swing_settings_check(swing, error)) {
        return false;
    }
    if (settings->locomotion == RW_LOCOMOTION_PUSH_RIM && !rw_has_wheels(replicant)) {
        return RW_FAIL(
            error, RW_ERROR_INVALID,
            "locomotion 'pushrim' needs a wheelchair; a walker has 'armswing' and 'stick'");
    }
    rw_swing_reconfigure(&self->swing, &self->swing_settings, swing);
    self->settings = *settings;
    self->swing_settings = *swing;
    return true;
}

static void centre_on(rw_operator *self, const rw_replicant *replicant, rw_pose eyes) {
    rw_recentre(&self->calibration, &replicant->physique, eyes);
    self->eyes = rw_pose_normalize(eyes);
    // The play area itself may have jumped, as when a runtime recentres it.
    self->head = (rw_trace){0};
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        self->hands[side].trace = self->swing.hands[side] = (rw_trace){0};
    }
}

bool rw_operator_calibrate(rw_operator *self, const rw_replicant *replicant,
                           const rw_tracked *tracked, float height, float arm_span, bool seated,
                           rw_error *error) {
    if (!rw_calibrate(&self->calibration, tracked, height, arm_span, seated, error)) {
        return false;
    }
    if (tracked != NULL) {
        centre_on(self, replicant, tracked->head);
    }
    return true;
}

void rw_operator_recentre(rw_operator *self) {
    self->calibration.centred = false;
}

void rw_operator_rewind(rw_operator *self) {
    self->fade.phase = RW_FADE_OUT;
}

rw_pose rw_displaced_base(const rw_replicant *replicant, rw_planar displacement) {
    rw_vec3 shift = rw_rotate(rw_quat_from_heading(replicant->heading),
                              rw_v3(displacement.forward, displacement.left, 0.0f));
    return rw_make_pose(
        rw_add(replicant->base.position, shift),
        rw_quat_multiply(rw_quat_from_heading(displacement.turn), replicant->base.rotation));
}

void rw_add_displacement(rw_planar *displacement, rw_vec3 shift, float turn) {
    shift = rw_rotate(rw_quat_from_heading(displacement->turn), shift);
    *displacement = (rw_planar){displacement->forward + shift.x, displacement->left + shift.y,
                                rw_wrap_angle(displacement->turn + turn)};
}

float rw_floor_lag(const rw_operator *self, const rw_replicant *replicant) {
    float most = rw_has_wheels(replicant) ? 0.0f : replicant->physique.step_height;
    return rw_clamp(self->floor - replicant->base.position.z, -most, most);
}

static void read_head(rw_operator_frame *frame) {
    rw_operator *self = frame->self;
    rw_calibration *calibration = &self->calibration;
    rw_pose eyes = frame->tracked->head;
    rw_vec3 joint = rw_head_joint(calibration, eyes).position;
    if (!calibration->centred) {
        centre_on(self, frame->replicant, eyes);
    } else if (!self->sees_head && self->head.known && !rw_has_wheels(frame->replicant)) {
        // Steps that were taken unseen do not move the walker.
        calibration->origin =
            rw_add(calibration->origin, rw_horizontal(rw_sub(joint, self->head.position)));
        self->head = (rw_trace){0};
    }
    self->eyes = rw_pose_normalize(eyes);
    rw_trace_update(&self->head, joint, 0.0f, frame->dt, RW_HEAD_SLACK);
}

static void drive_head(rw_operator_frame *frame) {
    const rw_operator *self = frame->self;
    rw_pose head = rw_pose_to_body(&self->calibration, &frame->replicant->physique,
                                   rw_head_joint(&self->calibration, self->eyes));
    head.position.z += rw_floor_lag(self, frame->replicant);
    frame->control.limb_modes[RW_LIMB_HEAD] = RW_LIMB_TARGET;
    frame->control.limb_targets[RW_LIMB_HEAD] = head;
}

static void drive_base(rw_operator_frame *frame) {
    rw_operator *self = frame->self;
    rw_control *control = &frame->control;
    control->base_mode = RW_BASE_VELOCITY; // at zero, it brakes
    control->velocity = (rw_planar){0};
    control->torques[RW_LEFT] = control->torques[RW_RIGHT] = control->brake = 0.0f;
    if (self->sees_head && !rw_has_wheels(frame->replicant)) {
        rw_roam(frame);
    }
    rw_steer(frame);
    rw_push_rims(frame);
}

// Returns the channels that it wrote. What is not tracked is left as it is, and so holds its pose.
static unsigned run_frame(rw_operator_frame *frame) {
    rw_operator *self = frame->self;
    float floor = frame->replicant->base.position.z;
    self->floor =
        rw_follow(floor + rw_floor_lag(self, frame->replicant), floor, FLOOR_LAG, frame->dt);
    if (frame->tracked->head_tracked) {
        read_head(frame);
    }
    self->sees_head = frame->tracked->head_tracked != 0;
    bool held_rims[RW_SIDE_COUNT];
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        held_rims[side] = self->hands[side].rim.holds;
        rw_read_hand(frame, side);
    }
    drive_base(frame);
    unsigned channels = RW_CHANNEL_BASE;
    if (self->sees_head) {
        drive_head(frame);
        channels |= RW_CHANNEL_HEAD;
    }
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (frame->tracked->hands[side].tracked && self->calibration.centred) {
            rw_drive_hand(frame, side);
            channels |= 1U << rw_hand_limb(side) | rw_grip_channel(side);
        }
        rw_feel(frame, side, held_rims[side]);
    }
    return channels;
}

// A snapshot's layout checks only that these are finite.
static bool check_restored(const rw_operator *self, rw_error *error) {
    return rw_operator_settings_check(&self->settings, error) &&
           rw_swing_settings_check(&self->swing_settings, error) &&
           rw_calibration_check(&self->calibration, error);
}

bool rw_operator_apply(rw_operator *self, rw_driver *driver, const rw_tracked *tracked,
                       rw_error *error) {
    rw_replicant *replicant = driver->replicant;
    rw_operator next = *self; // so that a frame that is refused changes nothing
    rw_operator_frame frame = {&next, replicant, tracked, 0.0f, *replicant->control};
    if (!rw_tracked_check(tracked, error) || !check_restored(self, error) ||
        !rw_replicant_check_control(replicant, &frame.control, error) ||
        !rw_frame_clock_advance(&next.clock, tracked->time, &frame.dt, error)) {
        return false;
    }
    next.unstepped = frame.dt;
    unsigned channels = run_frame(&frame);
    if (!rw_driver_take_over(driver, &frame.control, channels, error)) {
        return false;
    }
    *self = next;
    return true;
}

int rw_operator_steps_due(rw_operator *self, float step, float longest) {
    self->owed = rw_clamp(self->owed, -step, step) + rw_clamp(self->unstepped, 0.0f, longest);
    self->unstepped = 0.0f;
    // The allowance keeps frames that are as long as a step at one step each.
    float steps = floorf(self->owed / step + 1e-3f);
    self->owed -= steps * step;
    return (int)steps;
}
