// What goes back to the person: the view, its fade, and pulses in the hands.
#include "ik/smoothing.h"
#include "replicant/handle.h"
#include "replicant/stops.h"
#include "replicant/touch.h"
#include "teleop/parts.h"

// The view fades between these distances from a wall, in metres.
#define FADE_STARTS 0.08f
#define FADE_ENDS 0.02f

// Strengths from 0 to 1. A touch's grows with the hand's speed, by this much for each m/s.
#define TOUCH_PULSE 0.3f
#define RIM_PULSE 0.3f
#define GRASP_PULSE 0.6f

rw_id rw_hand_touch(rw_replicant *replicant, int side) {
    const rw_touches *touches = rw_replicant_touches(replicant);
    const rw_touch *deepest = NULL;
    for (int i = 0; i < touches->count; i++) {
        const rw_touch *touch = &touches->items[i];
        if ((int)touch->part == rw_part_of(side, RW_HAND) &&
            (deepest == NULL || touch->distance < deepest->distance)) {
            deepest = touch;
        }
    }
    return deepest != NULL ? deepest->id : 0;
}

void rw_feel(rw_operator_frame *frame, int side, bool held_rim) {
    rw_operator_hand *hand = &frame->self->hands[side];
    rw_id touched = rw_hand_touch(frame->replicant, side),
          held = rw_held_id(frame->replicant, side);
    hand->pulse = hand->rim.holds && !held_rim ? RIM_PULSE : 0.0f;
    if (touched != 0 && touched != hand->touched) {
        hand->pulse = rw_min(TOUCH_PULSE * (1.0f + rw_length(hand->trace.velocity)), 1.0f);
    }
    if (held != 0 && held != hand->held) {
        hand->pulse = rw_max(hand->pulse, GRASP_PULSE);
    }
    hand->touched = touched;
    hand->held = held;
}

static float wall_fade(const rw_replicant *replicant, rw_vec3 eyes) {
    // The replicant's own head is always on this side of a wall.
    rw_vec3 head = replicant->posture.bones[RW_BONE_HEAD].position;
    if (rw_is_hidden(replicant, head, rw_untransform(replicant->base, eyes))) {
        return 1.0f;
    }
    rw_shape point = rw_sphere(eyes, 0.0f);
    float nearest = INFINITY, scale = replicant->physique.scale;
    rw_physics_contacts(replicant->scene->physics, &point, 1, FADE_STARTS * scale,
                        rw_filter_for(rw_limb_layers(replicant) & RW_LAYERS_FIXED, 0),
                        rw_note_least_gap, &nearest);
    return 1.0f - rw_ease(nearest, FADE_ENDS * scale, FADE_STARTS * scale);
}

rw_operator_view rw_operator_look(const rw_operator *self, const rw_replicant *replicant) {
    const rw_calibration *calibration = &self->calibration;
    const rw_physique *physique = &replicant->physique;
    // The live record may hold anything until a step has checked it.
    rw_error ignored;
    bool is_valid = rw_replicant_check_control(replicant, replicant->control, &ignored);
    rw_pose base =
        rw_displaced_base(replicant, is_valid ? replicant->control->displacement : (rw_planar){0});
    base.position.z += rw_floor_lag(self, replicant);
    rw_operator_view view = {
        .rig = rw_compose(base, rw_pose_to_body(calibration, physique, rw_pose_at((rw_vec3){0}))),
        .scale = rw_world_scale(calibration, physique),
        .eyes = rw_compose(base, rw_pose_to_body(calibration, physique, self->eyes))};
    view.fade = rw_max(self->fade.level, wall_fade(replicant, view.eyes.position));
    return view;
}
