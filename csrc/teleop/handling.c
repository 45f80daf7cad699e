// A tracked hand's target, fingers, grip and throw.
#include <string.h>

#include "replicant/arms.h"
#include "replicant/grip.h"
#include "replicant/handle.h"
#include "teleop/parts.h"

// The sudden rise in a hand's speed that is believed at once, in m/s. It is more than a throw's.
#define THROWING_SLACK 3.0f

// No one throws faster, in m/s.
#define FASTEST_THROW 50.0f

// The trigger grasps, unless it is the button for arm swing.
static int grasp_button(const rw_operator *self) {
    bool is_taken = self->settings.locomotion == RW_LOCOMOTION_ARM_SWING &&
                    self->swing_settings.button == RW_BUTTON_TRIGGER;
    return is_taken ? RW_BUTTON_GRIP : RW_BUTTON_TRIGGER;
}

void rw_read_hand(rw_operator_frame *frame, int side) {
    const rw_tracked_hand *input = &frame->tracked->hands[side];
    rw_operator_hand *hand = &frame->self->hands[side];
    hand->squeezes = rw_is_pressed(input, RW_BUTTON_GRIP, hand->squeezes);
    if (!input->tracked) {
        hand->trace = (rw_trace){0};
        hand->spin = (rw_vec3){0};
        return;
    }
    hand->pulls = rw_is_pressed(input, grasp_button(frame->self), hand->pulls);
    rw_quat rotation = rw_quat_normalize(input->pose.rotation);
    float elapsed =
        rw_trace_update(&hand->trace, input->pose.position, input->age, frame->dt, THROWING_SLACK);
    if (frame->dt > RW_LONGEST_FRAME) {
        hand->spin = (rw_vec3){0};
    } else if (elapsed > 1e-3f) {
        hand->spin = rw_scale(rw_rotation_vector(hand->rotation, rotation), 1.0f / elapsed);
    }
    hand->rotation = rotation;
}

// Whether the hand has a load, or will close on one in the next step.
static bool has_load(const rw_operator_frame *frame, int side) {
    const rw_replicant *replicant = frame->replicant;
    const rw_grip *grip = &replicant->grips[side];
    bool found = rw_held_id(replicant, side) != 0;
    bool closes = frame->self->hands[side].pulls && !grip->was_closed;
    for (int i = 0; closes && !found && i < replicant->scene->body_count; i++) {
        float distance = 0.0f;
        found = rw_grasp_verdict_on(replicant, side, replicant->scene->bodies[i], &distance) ==
                RW_GRASP_POSSIBLE;
    }
    return found;
}

// Returns the wrist's pose in the play area, as a bone's.
static rw_pose pose_fingers(rw_operator_frame *frame, int side) {
    const rw_tracked_hand *input = &frame->tracked->hands[side];
    rw_operator_hand *hand = &frame->self->hands[side];
    float (*fingers)[RW_FINGER_ANGLES] = frame->control.fingers[side];
    rw_pose wrist = {input->pose.position,
                     rw_quat_multiply(hand->rotation, rw_hand_pointing(side, 0.0f, 0.0f))};
    if (input->has_joints) {
        // Joints that are no hand's, as from a runtime that has lost them, leave it as it was.
        rw_hand_rig rig = rw_physique_hand(&frame->replicant->physique, side);
        if (rw_hand_retarget(&rig, input->joints, fingers, &wrist)) {
            float gap = rw_hand_pinch_gap(input->joints);
            hand->pinches = gap < (hand->pinches ? RW_PINCH_OPEN : RW_PINCH_CLOSED);
        }
        return wrist;
    }
    hand->pinches = false;
    if (has_load(frame, side)) {
        memset(fingers, 0, sizeof frame->control.fingers[side]); // they close round the load
    } else if (hand->rim.holds) {
        rw_hand_shape_angles(RW_HAND_SHAPE_FIST, fingers);
    } else {
        rw_hand_curl(rw_max(input->trigger, (float)(input->buttons >> RW_BUTTON_TRIGGER & 1U)),
                     rw_max(input->squeeze, (float)(input->buttons >> RW_BUTTON_GRIP & 1U)),
                     fingers);
    }
    return wrist;
}

// A replicant's hand goes in fits when frames and steps differ in length, so a throw takes its
// velocity from the person's. It is in the replicant's axes.
static rw_vec3 load_velocity(const rw_operator_frame *frame, int side) {
    const rw_replicant *replicant = frame->replicant;
    const rw_calibration *calibration = &frame->self->calibration;
    const rw_operator_hand *hand = &frame->self->hands[side];
    rw_pose base = replicant->base;
    rw_vec3 centre = rw_collider_centre_of_mass(replicant->grips[side].load->collider);
    rw_vec3 lever = rw_sub(rw_untransform(base, centre), rw_wrist(replicant, side).position);
    rw_twist wrist = {
        rw_hand_velocity_to_body(calibration, &replicant->physique, hand->trace.velocity),
        rw_direction_to_body(calibration, hand->spin)};
    rw_vec3 carried = rw_twist_at(replicant->velocity, rw_sub(centre, base.position));
    return rw_add(rw_limit_length(rw_twist_at(wrist, lever), FASTEST_THROW),
                  rw_unrotate(base.rotation, carried));
}

static void set_grip(rw_operator_frame *frame, int side) {
    const rw_operator_hand *hand = &frame->self->hands[side];
    rw_control *control = &frame->control;
    bool closed = hand->pulls || hand->pinches;
    if (closed || frame->replicant->grips[side].load == NULL) {
        control->release_given[side] = false;
        control->release_velocity[side] = (rw_vec3){0};
    } else if (control->grip_closed[side]) { // later frames before the step keep this one's
        control->release_given[side] = true;
        control->release_velocity[side] = load_velocity(frame, side);
    }
    control->grip_closed[side] = closed;
    control->grip_body[side] = 0;
    control->grip_pose[side] = (rw_pose){0};
    control->grip_level[side] = false;
}

void rw_drive_hand(rw_operator_frame *frame, int side) {
    const rw_operator *self = frame->self;
    rw_pose wrist = rw_wrist_to_body(&self->calibration, &frame->replicant->physique, self->eyes,
                                     pose_fingers(frame, side));
    wrist.position.z += rw_floor_lag(self, frame->replicant);
    frame->control.limb_modes[rw_hand_limb(side)] = RW_LIMB_TARGET;
    frame->control.limb_targets[rw_hand_limb(side)] = wrist;
    set_grip(frame, side);
}
