// place and put_in: bring the load to a spot, let go, wait for it to rest, and draw the hand back.
#include "actions/controllers.h"
#include "actions/errand.h"
#include "actions/spots.h"
#include "actions/target.h"

// Seconds that a load may go on moving before the hand leaves it.
#define LONGEST_LANDING 1.5f

// A load that ends this far below where it was set down has fallen off.
#define FALLEN 0.1f

static bool check(const rw_driver *driver, const rw_action_def *def, rw_error *error) {
    const rw_target *target = &def->target;
    bool is_body = target->has_id && rw_scene_find(driver->replicant->scene, target->id) != NULL;
    if (!is_body && (target->has_id || def->kind == RW_PUT_IN)) {
        return RW_FAIL(error, RW_ERROR_INVALID, "%s",
                       def->kind == RW_PUT_IN ? "container must be a body"
                                              : "target must be a position or a body");
    }
    return rw_check_errand(driver, def, error);
}

// Returns the id of what the load would rest on, or 0.
static rw_id find_spots(const rw_replicant *replicant, const rw_action *action, rw_spots *spots) {
    const rw_target *target = &action->def.target;
    if (!target->has_id) {
        return rw_find_spot_under(replicant, target->pose.position, spots);
    }
    const rw_body *body = rw_scene_find(replicant->scene, target->id);
    if (action->def.kind == RW_PUT_IN) {
        rw_find_spots_in(replicant, action->errand.side, body, spots);
    } else {
        rw_find_spots_on(replicant, action->errand.side, body, spots);
    }
    return target->id;
}

// With the choice of hand, it is not the one that holds the target.
static bool require_other_load(const rw_replicant *replicant, rw_action *action, const char *what) {
    const rw_target *target = &action->def.target;
    const rw_body *body = target->has_id ? rw_scene_find(replicant->scene, target->id) : NULL;
    body = body != NULL && body->container != NULL ? body->container : body;
    for (int side = 0; side < RW_SIDE_COUNT && body != NULL; side++) {
        if (replicant->grips[side].load != body || !rw_has_side(action->def.sides, side)) {
            continue;
        }
        if (action->def.sides == RW_BOTH_SIDES && replicant->grips[1 - side].load != NULL) {
            action->def.sides = 1 << (1 - side);
        } else {
            rw_action_fail(action, RW_FAILURE, "%s is itself in %s", what, rw_hand_name(side));
            return false;
        }
    }
    return rw_require_load(replicant, action);
}

static void refuse_for_no_spot(const rw_driver *driver, rw_action *action, const char *what) {
    const rw_replicant *replicant = driver->replicant;
    const rw_target *target = &action->def.target;
    if (action->def.kind == RW_PUT_IN) {
        rw_action_fail(action, RW_FAILURE, "%s is not open at the top; use place", what);
        return;
    }
    if (!target->has_id) {
        rw_action_fail(action, RW_FAILURE, "there is nothing under the target to put it on");
        return;
    }
    rw_vec3 hand = rw_transform(replicant->base, rw_wrist(replicant, action->errand.side).position);
    rw_vec3 nearest = rw_target_point_near(driver, target, hand);
    if (rw_require_reach(replicant, action, action->errand.side,
                         rw_untransform(replicant->base, nearest), 0.0f, what)) {
        rw_action_fail(action, RW_FAILURE, "%s has no level top near enough for the load", what);
    }
}

static void start(const rw_driver *driver, rw_action *action, const rw_action *previous) {
    const rw_replicant *replicant = driver->replicant;
    char label[RW_LABEL_SIZE];
    const char *what = rw_target_label(driver, &action->def.target, label);
    if (!require_other_load(replicant, action, what) ||
        !rw_require_new_motion(driver, action, previous)) {
        return;
    }
    int side = action->errand.side;
    rw_spots spots;
    action->ignored[0] = find_spots(replicant, action, &spots);
    action->ignored[1] = action->errand.release.body;
    if (spots.count == 0) {
        refuse_for_no_spot(driver, action, what);
        return;
    }
    rw_choice choice = rw_choose_delivery(replicant, side, &spots);
    if (!rw_require_reach(replicant, action, side, choice.goal.position,
                          0.75f * RW_ERRAND_TOLERANCE, what)) {
        return;
    }
    if (isfinite(choice.crowding) && choice.crowding > 0.0f) {
        rw_action_fail(action, RW_CANNOT_REACH, "there is no room at %s for the load and the arm",
                       what);
        return;
    }
    rw_set_out(driver, action, &choice, action->def.target.has_id ? action->def.target.id : 0);
    const rw_body *other = replicant->grips[1 - side].load;
    if (other != NULL && other->id == action->ignored[0]) {
        // A hand at rest would move its basket as the trunk turns, and as the other hand empties.
        action->channels |= rw_arm_channels(1 - side);
        rw_motion_go(driver, &action->errand.motion, 1 - side,
                     (rw_anchor){RW_ANCHOR_OWN, 0, rw_wrist(replicant, 1 - side)}, true);
    }
}

static void before_step(rw_driver *driver, rw_action *action) {
    const rw_replicant *replicant = driver->replicant;
    rw_errand *errand = &action->errand;
    if (errand->stage == RW_STAGE_HANDLE) {
        rw_open_hand(replicant, errand->side, (rw_vec3){0});
    } else if (errand->stage == RW_STAGE_RETURN || rw_require_kept_load(replicant, action)) {
        rw_motion_drive(driver, &errand->motion);
    }
}

// On a heap that rises above the rim is still in it.
static bool is_inside(const rw_scene *scene, const rw_body *body, rw_id container_id) {
    const rw_body *container = rw_scene_find(scene, container_id);
    rw_bounds bounds = rw_body_bounds_now(container);
    rw_vec3 middle = rw_collider_centre_of_mass(body->collider);
    return middle.x > bounds.low.x && middle.x < bounds.high.x && middle.y > bounds.low.y &&
           middle.y < bounds.high.y && middle.z > bounds.low.z;
}

static void judge(const rw_driver *driver, rw_action *action) {
    const rw_scene *scene = driver->replicant->scene;
    const rw_body *body = rw_scene_find(scene, action->errand.release.body);
    char load[RW_LABEL_SIZE], target[RW_LABEL_SIZE];
    rw_action_succeed(action);
    if (body == NULL || rw_is_in_hand(body)) {
        return; // it is no longer this hand's concern
    }
    rw_scene_label(scene, body->id, load);
    if (action->def.kind == RW_PUT_IN && !is_inside(scene, body, action->def.target.id)) {
        rw_action_fail(action, RW_FAILURE, "%s did not go into %s", load,
                       rw_target_label(driver, &action->def.target, target));
    } else if (action->def.kind == RW_PLACE &&
               rw_collider_centre_of_mass(body->collider).z < action->errand.height - FALLEN) {
        rw_action_fail(action, RW_FAILURE, "%s fell from where it was put", load);
    }
}

static void after_step(rw_driver *driver, rw_action *action) {
    const rw_replicant *replicant = driver->replicant;
    rw_errand *errand = &action->errand;
    const rw_body *load = replicant->grips[errand->side].load;
    errand->time += replicant->scene->dt;
    if (errand->stage == RW_STAGE_HANDLE) {
        if (rw_has_landed(replicant, &errand->release) || errand->time > LONGEST_LANDING) {
            rw_turn_back(driver, action);
        }
    } else if (rw_has_arrived(driver, action, RW_ERRAND_TOLERANCE)) {
        if (errand->stage == RW_STAGE_RETURN) {
            judge(driver, action);
        } else if (load != NULL) {
            errand->height = rw_body_bounds_now(load).low.z;
            rw_begin_stage(driver, action, RW_STAGE_HANDLE);
        }
    }
}

const rw_controller rw_place_controller = {check, start, before_step, after_step, rw_finish_errand};
