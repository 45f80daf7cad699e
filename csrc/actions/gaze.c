// look_at, rotate_head and reset_head. Rotations here are in the replicant's frame.
#include "actions/controllers.h"
#include "actions/target.h"
#include "base/check.h"
#include "ik/smoothing.h"
#include "replicant/stance.h"

// No head is asked for more than these, so that it never turns the wrong way round.
#define FURTHEST_TURN 1.9f
#define FURTHEST_NOD 1.2f

// The eyes' height above the head's joint, over the person's height.
#define EYE_HEIGHT 0.042f

// Seconds past its duration that a head may follow a target that keeps moving.
#define LONGEST_CHASE 0.5f

static bool check(const rw_driver *driver, const rw_action_def *def, rw_error *error) {
    (void)driver;
    return rw_check_range(def->duration, 0.0f, 600.0f, "duration", "s", error) &&
           (def->kind != RW_ROTATE_HEAD ||
            (rw_check_angle(def->amount, "angle", error) &&
             rw_check_range((float)def->axis, 0.0f, 2.0f, "axis", "", error)));
}

static rw_pose head_of(const rw_replicant *replicant) {
    return replicant->posture.bones[RW_BONE_HEAD];
}

// A replicant is looked in the face.
static rw_quat looking_at(const rw_driver *driver, const rw_target *target) {
    const rw_replicant *replicant = driver->replicant;
    int place = target->has_id ? rw_crowd_find(driver->crowd, target->id) : -1;
    rw_vec3 point = place >= 0 ? driver->crowd->items[place]->shapes[RW_PART_HEAD].pose.position
                               : rw_target_point(driver, target, RW_BOUNDS_CENTRE);
    rw_vec3 way = rw_sub(rw_untransform(replicant->base, point), head_of(replicant).position);
    float eyes = EYE_HEIGHT * replicant->physique.def.height;
    float nod = rw_atan2(-way.z, rw_length(rw_horizontal(way))) +
                rw_asin(eyes / rw_max(rw_length(way), 2.0f * eyes));
    float turn = rw_clamp(rw_atan2(way.y, way.x), -FURTHEST_TURN, FURTHEST_TURN);
    return rw_quat_multiply(
        rw_quat_from_heading(turn),
        rw_quat_about(rw_unit_axis(1), rw_clamp(nod, -FURTHEST_NOD, FURTHEST_NOD)));
}

// Yaw is about the upright, so that it keeps the horizon level; the others are about the head's
// axes.
static rw_quat rotated(rw_quat head, int axis, float angle) {
    if (axis != 2) {
        return rw_quat_multiply(
            head,
            rw_quat_about(rw_unit_axis(axis), rw_clamp(angle, -FURTHEST_TURN, FURTHEST_TURN)));
    }
    float heading = rw_quat_heading(head);
    float turn = rw_clamp(heading + angle, -FURTHEST_TURN, FURTHEST_TURN) - heading;
    return rw_quat_multiply(rw_quat_from_heading(turn), head);
}

static void start(const rw_driver *driver, rw_action *action, const rw_action *previous) {
    (void)previous;
    const rw_action_def *def = &action->def;
    rw_quat head = head_of(driver->replicant).rotation;
    action->channels = RW_CHANNEL_HEAD;
    action->gaze = (rw_gaze){
        head, def->kind == RW_ROTATE_HEAD ? rotated(head, def->axis, def->amount) : head, head};
}

static float elapsed(const rw_driver *driver, int steps) {
    return (float)steps * driver->replicant->scene->dt + 1e-5f;
}

static void set_head(rw_control *control, rw_quat rotation) {
    control->limb_modes[RW_LIMB_HEAD] = RW_LIMB_ORIENT;
    control->limb_targets[RW_LIMB_HEAD] = rw_make_pose((rw_vec3){0}, rotation);
}

// By way of straight ahead if the two are far apart, as from over one shoulder to over the other.
static rw_quat between(rw_quat from, rw_quat to, float fraction) {
    float a = copysignf(1.0f - fraction, from.w), b = copysignf(fraction, to.w);
    return rw_quat_normalize(rw_q4(a * from.x + b * to.x, a * from.y + b * to.y,
                                   a * from.z + b * to.z, a * from.w + b * to.w + 1e-9f));
}

static void before_step(rw_driver *driver, rw_action *action) {
    const rw_replicant *replicant = driver->replicant;
    rw_gaze *gaze = &action->gaze;
    if (action->def.kind == RW_LOOK_AT) {
        gaze->goal = looking_at(driver, &action->def.target);
    } else if (action->def.kind == RW_RESET_HEAD) {
        rw_posture trunk;
        rw_stance_pose(replicant, replicant->poise.stance, &trunk);
        gaze->goal = trunk.bones[RW_BONE_HEAD].rotation;
    }
    float fraction =
        rw_ease(elapsed(driver, action->steps + 1), 0.0f, action->def.duration + 1e-6f);
    gaze->last = head_of(replicant).rotation;
    set_head(replicant->control, between(gaze->start, gaze->goal, fraction));
}

static void after_step(rw_driver *driver, rw_action *action) {
    const rw_gaze *gaze = &action->gaze;
    rw_quat head = head_of(driver->replicant).rotation;
    float late = elapsed(driver, action->steps) - action->def.duration;
    bool arrived = rw_length(rw_rotation_vector(head, gaze->goal)) < 1e-3f;
    bool stopped = rw_length(rw_rotation_vector(head, gaze->last)) < 1e-3f;
    if (late >= 0.0f && (arrived || stopped || late > LONGEST_CHASE)) {
        rw_action_succeed(action);
    }
}

static void finish(rw_driver *driver, const rw_action *action) {
    bool done = action->outcome.status == RW_SUCCESS || action->incidental;
    if (action->def.kind == RW_RESET_HEAD && done) {
        driver->replicant->control->limb_modes[RW_LIMB_HEAD] = RW_LIMB_REST;
    }
}

const rw_controller rw_gaze_controller = {check, start, before_step, after_step, finish};
