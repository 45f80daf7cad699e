// grasp and drop. Neither moves the arm.
#include "actions/controllers.h"
#include "actions/errand.h"
#include "actions/target.h"
#include "base/check.h"
#include "replicant/handle.h"
#include "scene/joints.h"

// The furthest that either shifts a load within the hand, in metres.
#define FURTHEST_SHIFT 0.25f

static bool check_offset(const rw_driver *driver, const rw_action_def *def, rw_error *error) {
    return rw_check_errand(driver, def, error) &&
           rw_check_range(def->offset, -FURTHEST_SHIFT, FURTHEST_SHIFT, "offset", "m", error);
}

// After a step: whether the load has got to its place in the hand, or been stopped on the way.
static bool has_stopped_shifting(const rw_replicant *replicant, const rw_errand *errand) {
    rw_pose offset = replicant->grips[errand->side].offset;
    return rw_distance(offset.position, errand->offset.position) < 1e-5f &&
           rw_length(rw_rotation_vector(offset.rotation, errand->offset.rotation)) < 1e-3f;
}

static bool check_grasp(const rw_driver *driver, const rw_action_def *def, rw_error *error) {
    if (!def->target.has_id || def->sides == RW_BOTH_SIDES) {
        return RW_FAIL(error, RW_ERROR_INVALID, "grasp needs a body and one arm");
    }
    return check_offset(driver, def, error) && rw_check_angle(def->amount, "angle", error) &&
           rw_check_range((float)def->axis, -1.0f, 2.0f, "axis", "", error);
}

static void start_grasp(const rw_driver *driver, rw_action *action, const rw_action *previous) {
    (void)previous;
    const rw_replicant *replicant = driver->replicant;
    int side = action->def.sides - 1;
    action->errand = (rw_errand){.stage = RW_STAGE_HANDLE, .side = side};
    action->channels = rw_grip_channel(side);
    const rw_body *body = rw_scene_find(replicant->scene, action->def.target.id);
    float distance = 0.0f;
    rw_grasp_verdict verdict =
        body != NULL ? rw_grasp_verdict_on(replicant, side, body, &distance) : RW_GRASP_IMMOVABLE;
    rw_require_grasp(replicant, action, side, action->def.target.id, verdict, distance);
}

static void before_grasp(rw_driver *driver, rw_action *action) {
    rw_errand *errand = &action->errand;
    errand->offset = driver->replicant->grips[errand->side].offset;
    if (errand->stage == RW_STAGE_HANDLE) {
        rw_close_hand(driver->replicant->control, errand->side, action->def.target.id);
    }
}

// The load turns about its own middle, which stays where it is but for the offset.
static void turn_load(const rw_replicant *replicant, const rw_action_def *def, int side) {
    const rw_grip *grip = &replicant->grips[side];
    rw_pose held = grip->offset, recorded = held;
    rw_vec3 middle = rw_body_point(grip->load, RW_BOUNDS_CENTRE);
    bool level = def->axis >= 0 && def->level;
    if (def->axis >= 0) {
        recorded.rotation = rw_quat_about(rw_unit_axis(def->axis), def->amount);
    }
    rw_quat from_body = rw_quat_inverse(rw_wrist(replicant, side).rotation);
    rw_quat turned = level ? rw_quat_multiply(from_body, recorded.rotation) : recorded.rotation;
    recorded.position = rw_sub(rw_transform(held, middle), rw_rotate(turned, middle));
    recorded.position.z += def->offset;
    replicant->control->grip_pose[side] = recorded;
    replicant->control->grip_level[side] = level;
}

static void after_grasp(rw_driver *driver, rw_action *action) {
    const rw_replicant *replicant = driver->replicant;
    const rw_action_def *def = &action->def;
    rw_errand *errand = &action->errand;
    const rw_body *load = replicant->grips[errand->side].load;
    errand->time += replicant->scene->dt;
    if (!rw_is_part_of(replicant->scene, def->target.id, rw_held_id(replicant, errand->side))) {
        rw_fail_to_take(replicant, action);
    } else if (load != NULL && errand->stage == RW_STAGE_HANDLE &&
               (def->axis >= 0 || def->offset != 0.0f)) {
        errand->stage = RW_STAGE_RETURN;
        turn_load(replicant, def, errand->side);
    } else if (errand->stage == RW_STAGE_HANDLE || has_stopped_shifting(replicant, errand) ||
               errand->time > 3.0f) {
        // A load that the table stops from turning goes on as it is lifted.
        rw_action_succeed(action);
    }
}

static void finish(rw_driver *driver, const rw_action *action) {
    if (action->errand.stage == RW_STAGE_PREPARE) { // a drop's shift stops where it is
        driver->replicant->control->grip_pose[action->errand.side] = (rw_pose){0};
    }
    rw_settle_grip(driver->replicant, action->errand.side);
}

static bool check_drop(const rw_driver *driver, const rw_action_def *def, rw_error *error) {
    if (def->max_steps < 1) {
        return RW_FAIL(error, RW_ERROR_INVALID, "max_num_frames must be at least 1, not %d",
                       def->max_steps);
    }
    // Half, so that it is within the record's limit along any axis.
    return check_offset(driver, def, error) &&
           rw_check_vector(def->velocity, 0.5f * RW_MAX_SPEED, "velocity", "m/s", error);
}

// A load comes first, if either hand that it may use has one.
static bool lets_go_of_handle(const rw_replicant *replicant, rw_action *action) {
    int found = -1;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (rw_has_side(action->def.sides, side) && replicant->grips[side].load != NULL) {
            return false;
        }
        found = rw_has_side(action->def.sides, side) && replicant->handles[side].body != 0 ? side
                                                                                           : found;
    }
    if (found >= 0) {
        action->errand = (rw_errand){.stage = RW_STAGE_HANDLE, .side = found};
        action->channels = rw_grip_channel(found);
    }
    return found >= 0;
}

static void start_drop(const rw_driver *driver, rw_action *action, const rw_action *previous) {
    (void)previous;
    const rw_replicant *replicant = driver->replicant;
    const rw_action_def *def = &action->def;
    rw_errand *errand = &action->errand;
    if (lets_go_of_handle(replicant, action) || !rw_require_load(replicant, action)) {
        return;
    }
    action->channels = rw_grip_channel(errand->side);
    errand->stage = def->at_target || def->offset != 0.0f ? RW_STAGE_PREPARE : RW_STAGE_HANDLE;
    rw_pose held = replicant->grips[errand->side].offset;
    rw_pose wrist = rw_compose(replicant->base, rw_wrist(replicant, errand->side));
    errand->place = def->at_target ? rw_untransform(wrist, def->target.pose.position)
                                   : rw_transform(held, rw_v3(def->offset, 0.0f, 0.0f));
    if (rw_distance(errand->place, held.position) > FURTHEST_SHIFT + 1e-3f) {
        rw_action_fail(action, RW_CANNOT_REACH,
                       "offset is %.2f m from the load, which a hand shifts by %g m at most",
                       rw_distance(errand->place, held.position), FURTHEST_SHIFT);
    }
}

static void before_drop(rw_driver *driver, rw_action *action) {
    const rw_replicant *replicant = driver->replicant;
    rw_errand *errand = &action->errand;
    int side = errand->side;
    if (errand->stage == RW_STAGE_HANDLE) {
        rw_open_hand(replicant, side, action->def.velocity);
        return;
    }
    errand->offset = replicant->grips[side].offset;
    replicant->control->grip_level[side] = 0;
    replicant->control->grip_pose[side] = rw_make_pose(errand->place, errand->offset.rotation);
}

static void after_drop(rw_driver *driver, rw_action *action) {
    const rw_replicant *replicant = driver->replicant;
    rw_errand *errand = &action->errand;
    if (errand->stage == RW_STAGE_PREPARE) {
        errand->time += replicant->scene->dt;
        if (has_stopped_shifting(replicant, errand) || errand->time > 2.0f) {
            errand->stage = RW_STAGE_HANDLE;
            action->steps = 0;
        }
    } else if (rw_has_landed(replicant, &errand->release)) {
        rw_action_succeed(action);
    } else if (action->steps >= action->def.max_steps) {
        char label[RW_LABEL_SIZE];
        rw_action_fail(action, RW_STILL_DROPPING, "%s has not come to rest after %d steps",
                       rw_scene_label(replicant->scene, errand->release.body, label),
                       action->steps);
    }
}

const rw_controller rw_grasp_controller = {check_grasp, start_grasp, before_grasp, after_grasp,
                                           finish};
const rw_controller rw_drop_controller = {check_drop, start_drop, before_drop, after_drop, finish};
