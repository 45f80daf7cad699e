// pick_up: reach for a body, take it, and bring it to the carrying pose. It is also the receiver's
// half of give.
#include "actions/pick_up.h"
#include "actions/approach.h"
#include "actions/controllers.h"
#include "actions/errand.h"

// Seconds that a closed hand waits for a giver to let go.
#define HANDOVER_TIME 0.3f

// A goal that is short of room by this much, in metres, would surely end in a collision.
#define HOPELESS_CROWDING 0.01f

static bool check(const rw_driver *driver, const rw_action_def *def, rw_error *error) {
    return rw_check_errand(driver, def, error) &&
           (def->target.has_id ||
            RW_FAIL(error, RW_ERROR_INVALID, "pick_up needs a body, not a position"));
}

// Lower is better. A hand that is free and usable comes first, then one with nothing to do, and
// then the nearer; the right wins a tie.
static float rank_of(const rw_driver *driver, int side, rw_vec3 point) {
    const rw_replicant *replicant = driver->replicant;
    bool busy = (rw_driver_busy(driver) & rw_arm_channels(side)) != 0;
    float across = rw_side_sign(side) * rw_untransform(replicant->base, point).y;
    return (rw_can_use_arm(replicant, side) ? 0.0f : 400.0f) +
           (replicant->grips[side].load != NULL ? 200.0f : 0.0f) + (busy ? 100.0f : 0.0f) -
           rw_clamp(across, -10.0f, 10.0f) + (side == RW_LEFT ? 0.02f : 0.0f);
}

int rw_choose_taking_hand(const rw_driver *driver, int32_t sides, rw_vec3 point) {
    if (sides != RW_BOTH_SIDES) {
        return sides - 1;
    }
    return rank_of(driver, RW_LEFT, point) < rank_of(driver, RW_RIGHT, point) ? RW_LEFT : RW_RIGHT;
}

static void start(const rw_driver *driver, rw_action *action, const rw_action *previous) {
    const rw_replicant *replicant = driver->replicant;
    const rw_action_def *def = &action->def;
    const rw_body *body = rw_scene_find(replicant->scene, def->target.id);
    rw_vec3 point = body != NULL ? rw_collider_centre_of_mass(body->collider) : (rw_vec3){0};
    int side = action->errand.side = rw_choose_taking_hand(driver, def->sides, point);
    rw_grasp_verdict verdict = RW_GRASP_IMMOVABLE;
    if (body != NULL) {
        bool taken = rw_is_in_hand(body) && body->holder != def->giver;
        verdict = taken ? RW_GRASP_TAKEN : rw_lifting_verdict_on(replicant, side, body);
    }
    if (!rw_require_grasp(replicant, action, side, def->target.id, verdict, 0.0f) || body == NULL ||
        !rw_require_new_motion(driver, action, previous)) {
        return;
    }
    rw_choice choice = rw_choose_approach(replicant, side, body->collider, false);
    char label[RW_LABEL_SIZE];
    rw_scene_label(replicant->scene, body->id, label);
    bool any_touch_counts = driver->rules.objects && driver->rules.excluded_count == 0;
    if (any_touch_counts && isfinite(choice.crowding) && choice.crowding > HOPELESS_CROWDING) {
        rw_action_fail(action, RW_CANNOT_REACH,
                       "there is no room for a %s person's arm to get to %s from here",
                       rw_has_wheels(replicant) ? "seated" : "standing", label);
    } else if (rw_require_reach(replicant, action, side, choice.goal.position,
                                0.5f * RW_ERRAND_TOLERANCE, label)) {
        action->ignored[0] = body->container != NULL ? body->container->id : body->id;
        action->ignored[1] = body->holder != replicant->id ? body->holder : 0;
        rw_set_out(driver, action, &choice, body->id);
    }
}

static void before_step(rw_driver *driver, rw_action *action) {
    rw_errand *errand = &action->errand;
    if (errand->stage == RW_STAGE_HANDLE) {
        rw_close_hand(driver->replicant->control, errand->side, action->def.target.id);
    } else {
        rw_motion_drive(driver, &errand->motion);
    }
}

static void take(rw_driver *driver, rw_action *action) {
    const rw_replicant *replicant = driver->replicant;
    rw_errand *errand = &action->errand;
    const rw_body *body = rw_scene_find(replicant->scene, action->def.target.id);
    errand->time += replicant->scene->dt;
    if (replicant->grips[errand->side].load == body) {
        rw_turn_back(driver, action);
    } else if (action->def.giver == 0 || errand->time > HANDOVER_TIME) {
        rw_fail_to_take(replicant, action);
    }
}

static void after_step(rw_driver *driver, rw_action *action) {
    rw_stage stage = action->errand.stage;
    if (stage == RW_STAGE_HANDLE) {
        take(driver, action);
    } else if (stage == RW_STAGE_RETURN && !rw_require_kept_load(driver->replicant, action)) {
        return;
    } else if (rw_has_arrived(driver, action, RW_ERRAND_TOLERANCE)) {
        if (stage == RW_STAGE_GO) {
            rw_begin_stage(driver, action, RW_STAGE_HANDLE);
        } else {
            rw_action_succeed(action);
        }
    } else if (stage == RW_STAGE_RETURN && !rw_action_is_running(action)) {
        rw_outcome failure = action->outcome;
        rw_action_fail(action, failure.status, "%.180s after taking hold, and keeps it",
                       failure.reason);
    }
}

const rw_controller rw_pick_up_controller = {check, start, before_step, after_step,
                                             rw_finish_errand};
