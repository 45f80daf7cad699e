// give: hold the load out, have the other replicant pick it up, and let go as its hand closes.
#include "actions/approach.h"
#include "actions/controllers.h"
#include "actions/errand.h"
#include "actions/pick_up.h"
#include "base/check.h"
#include "base/memory.h"

static bool check(const rw_driver *driver, const rw_action_def *def, rw_error *error) {
    if (!def->target.has_id || rw_crowd_find(driver->crowd, def->target.id) < 0) {
        return RW_FAIL(error, RW_ERROR_INVALID, "give needs another replicant to give to");
    }
    return rw_check_errand(driver, def, error) &&
           rw_check_range((float)def->other_sides, 1.0f, RW_BOTH_SIDES, "other_sides", "", error);
}

// NULL if it has been removed.
static rw_driver *receiver_of(const rw_driver *driver, const rw_action *action) {
    int place = rw_crowd_find(driver->crowd, action->def.target.id);
    return place >= 0 ? &(*driver->peers)[place] : NULL;
}

static rw_vec3 shoulder_of(const rw_replicant *replicant, int side) {
    return rw_transform(replicant->base,
                        rw_ik_arm_root(&replicant->physique.rig, side, &replicant->posture));
}

static void fail_for_receiver(rw_action *action, const rw_outcome *refusal) {
    rw_action_fail(action, refusal->status, "replicant %d cannot take it: %.200s",
                   action->def.target.id, refusal->reason);
}

static bool require_taker(const rw_driver *receiver, rw_action *action, int side,
                          const rw_body *load) {
    rw_action trial = {.outcome = {.serial = 1}};
    rw_grasp_verdict verdict = rw_lifting_verdict_on(receiver->replicant, side, load);
    if (rw_require_grasp(receiver->replicant, &trial, side, load->id, verdict, 0.0f) &&
        (rw_driver_busy(receiver) & rw_arm_channels(side)) != 0) {
        rw_action_fail(&trial, RW_FAILURE, "%s is busy", rw_hand_name(side));
    }
    if (!rw_action_is_running(&trial)) {
        fail_for_receiver(action, &trial.outcome);
    }
    return rw_action_is_running(action);
}

// Places between the two shoulders that the receiver can reach, those nearest half way first. If
// there are none, it gives the one nearest to the receiver.
static void find_meetings(const rw_replicant *giver, int side, const rw_replicant *taker,
                          int taking_side, rw_spots *spots) {
    static const float shares[] = {0.5f, 0.6f, 0.4f, 0.7f, 0.3f, 0.8f, 0.2f};
    static const float drops[] = {0.28f, 0.1f};
    rw_vec3 from = shoulder_of(giver, side), to = shoulder_of(taker, taking_side);
    rw_vec3 way = rw_normalize_or(rw_horizontal(rw_sub(to, from)), rw_unit_axis(0));
    rw_bounds load = rw_load_bounds(giver, side, rw_wrist(giver, side).rotation);
    rw_vec3 half = rw_scale(rw_sub(load.high, load.low), 0.5f);
    float beyond = rw_min(half.x, half.y) + 0.11f * taker->physique.sizes.hand;
    spots->count = 0;
    for (int i = 0; i < RW_COUNT_OF(shares) * RW_COUNT_OF(drops); i++) {
        rw_vec3 middle = rw_lerp(from, to, shares[i % RW_COUNT_OF(shares)]);
        middle.z -= drops[i / RW_COUNT_OF(shares)] * taker->physique.sizes.arm;
        rw_vec3 wrist = rw_untransform(taker->base, rw_add_scaled(middle, way, beyond));
        if (rw_shortfall(taker, taking_side, wrist) < 1e-3f) {
            spots->items[spots->count++] = rw_v3(middle.x, middle.y, middle.z - half.z);
        }
    }
    if (spots->count == 0) {
        float reach =
            rw_min(0.5f * taker->physique.sizes.arm, taker->physique.def.ability.max_reach);
        spots->items[spots->count++] =
            rw_sub(rw_add_scaled(to, way, -(0.9f * reach + beyond)), rw_v3(0, 0, half.z));
    }
}

static void start(const rw_driver *driver, rw_action *action, const rw_action *previous) {
    const rw_replicant *replicant = driver->replicant;
    const rw_driver *receiver = receiver_of(driver, action);
    if (receiver == NULL || !rw_require_load(replicant, action) ||
        !rw_require_new_motion(driver, action, previous)) {
        return;
    }
    int side = action->errand.side;
    int taking_side =
        rw_choose_taking_hand(receiver, action->def.other_sides, shoulder_of(replicant, side));
    if (!require_taker(receiver, action, taking_side, replicant->grips[side].load)) {
        return;
    }
    action->def.other_sides = 1 << taking_side;
    rw_spots spots;
    find_meetings(replicant, side, receiver->replicant, taking_side, &spots);
    rw_choice choice = rw_choose_delivery(replicant, side, &spots);
    if (rw_require_reach(replicant, action, side, choice.goal.position, 0.01f,
                         "the nearest place that the receiver can reach")) {
        action->ignored[0] = action->def.target.id;
        action->ignored[1] = action->errand.release.body;
        rw_set_out(driver, action, &choice, 0);
    }
}

static void before_step(rw_driver *driver, rw_action *action) {
    const rw_replicant *replicant = driver->replicant;
    const rw_driver *receiver = receiver_of(driver, action);
    rw_errand *errand = &action->errand;
    if (errand->stage != RW_STAGE_HANDLE) {
        if (errand->stage == RW_STAGE_RETURN || rw_require_kept_load(replicant, action)) {
            rw_motion_drive(driver, &errand->motion);
        }
    } else if (receiver != NULL) {
        const rw_control *theirs = &receiver->replicant->command;
        int side = action->def.other_sides - 1;
        if (theirs->grip_closed[side] != 0 && theirs->grip_body[side] == errand->release.body) {
            rw_open_hand(replicant, errand->side, (rw_vec3){0});
        }
    }
}

static void offer(const rw_driver *driver, rw_action *action, rw_driver *receiver) {
    rw_action_def taking = {.kind = RW_PICK_UP,
                            .target = {.has_id = true, .id = action->errand.release.body},
                            .duration = action->def.duration,
                            .sides = action->def.other_sides,
                            .giver = driver->replicant->id};
    const rw_replicant *giver = driver->replicant;
    if (!rw_require_kept_load(giver, action) ||
        !require_taker(receiver, action, taking.sides - 1,
                       giver->grips[action->errand.side].load)) {
        return;
    }
    rw_error error;
    rw_begin_stage(driver, action, RW_STAGE_HANDLE);
    if (!rw_driver_start(receiver, &taking, &action->errand.partner, &error)) {
        rw_action_fail(action, RW_FAILURE, "%.200s", error.message);
    }
}

static void after_step(rw_driver *driver, rw_action *action) {
    rw_errand *errand = &action->errand;
    rw_driver *receiver = receiver_of(driver, action);
    if (receiver == NULL) {
        return;
    }
    const rw_outcome *taking = rw_driver_outcome(receiver, errand->partner);
    const rw_body *taken = receiver->replicant->grips[action->def.other_sides - 1].load;
    bool has_it = taken != NULL && taken->id == errand->release.body;
    if (errand->stage != RW_STAGE_HANDLE) {
        bool arrived = rw_has_arrived(driver, action, RW_ERRAND_TOLERANCE);
        if (arrived && errand->stage == RW_STAGE_GO) {
            offer(driver, action, receiver);
        } else if (arrived && !has_it) {
            rw_action_fail(action, RW_FAILURE, "replicant %d took it, but no longer holds it",
                           action->def.target.id);
        } else if (arrived && (taking == NULL || taking->status != RW_ONGOING)) {
            rw_action_succeed(action);
        }
    } else if (has_it) {
        rw_turn_back(driver, action);
    } else if (taking == NULL) {
        rw_action_fail(action, RW_FAILURE, "replicant %d did not take it", action->def.target.id);
    } else if (taking->status != RW_ONGOING) {
        fail_for_receiver(action, taking);
    }
}

static void finish(rw_driver *driver, const rw_action *action) {
    rw_driver *receiver = receiver_of(driver, action);
    if (receiver != NULL && action->errand.stage == RW_STAGE_HANDLE &&
        driver->replicant->grips[action->errand.side].load != NULL) {
        rw_driver_cancel_one(receiver, action->errand.partner, "the offer was withdrawn");
    }
    rw_finish_errand(driver, action);
}

const rw_controller rw_give_controller = {check, start, before_step, after_step, finish};
