#include "tasks/escort.h"

#include "actions/target.h"
#include "base/check.h"
#include "tasks/skills.h"

bool rw_escort_begin(rw_escort *escort, const rw_driver *driver, int intent, int side,
                     rw_target target, rw_error *error) {
    if (intent < RW_INTEND_ARRIVING || intent > RW_INTEND_PUTTING || side < 0 ||
        side >= RW_SIDE_COUNT) {
        return RW_FAIL(error, RW_ERROR_INVALID, "there is no intent %d for side %d", intent, side);
    }
    if (target.has_id && rw_find_collider(driver, target.id) == NULL) {
        return RW_FAIL(error, RW_ERROR_INVALID, "there is nothing with id %d", target.id);
    }
    if (!rw_check_pose(rw_pose_at(target.pose.position), error)) {
        return false;
    }
    rw_coach *coach = &escort->coach;
    coach->intent = (rw_intent){intent, RW_NO_SLOT, side};
    coach->stage = RW_COACH_TRAVELLING;
    coach->side = side;
    coach->waited = 0.0f;
    rw_action_def def = rw_usual_action(driver->replicant, RW_NAVIGATE_TO);
    def.sides = 1 << side;
    def.target = escort->target = target;
    rw_coach_set_out(coach, driver, &def);
    escort->status = RW_ONGOING;
    escort->reason = "";
    return true;
}

static void end(rw_escort *escort, bool has_worked, const char *reason) {
    escort->status = has_worked ? RW_SUCCESS : RW_FAILURE;
    escort->reason = has_worked ? "" : reason;
}

static void travel(rw_escort *escort, const rw_driver *driver, const rw_body *body, int steps,
                   rw_control *control) {
    rw_coach *coach = &escort->coach;
    const rw_outcome *outcome = &coach->journey.outcome;
    if (rw_coach_is_stalled(coach, driver->replicant,
                            (float)steps * driver->replicant->scene->dt)) {
        end(escort, false, "something is in the way");
    } else if (!rw_coach_travel(coach, driver, steps, control)) {
        return;
    } else if (outcome->status != RW_SUCCESS || coach->intent.kind == RW_INTEND_ARRIVING) {
        end(escort, outcome->status == RW_SUCCESS, outcome->reason);
    } else if (body == NULL || !rw_coach_reach(coach, driver->replicant, body)) {
        end(escort, false, "it is out of reach from here; try from another side");
    }
}

rw_control rw_escort_advise(rw_escort *escort, const rw_driver *driver, int steps) {
    const rw_replicant *replicant = driver->replicant;
    const rw_body *body =
        escort->target.has_id ? rw_scene_find(replicant->scene, escort->target.id) : NULL;
    rw_coach *coach = &escort->coach;
    rw_control control = {0};
    rw_coach_hold_hands(coach, replicant, &control);
    if (escort->status != RW_ONGOING) {
        return control;
    }
    if (coach->stage == RW_COACH_TRAVELLING) {
        travel(escort, driver, body, steps, &control);
    } else if (rw_coach_handle(coach, replicant, body, (float)steps * replicant->scene->dt,
                               &control)) {
        const rw_body *load = replicant->grips[coach->side].load;
        bool takes = coach->intent.kind == RW_INTEND_TAKING;
        end(escort, takes ? load != NULL && load == body : load == NULL,
            takes && load != NULL ? "the hand took something else" : "the hand missed");
    }
    return control;
}
