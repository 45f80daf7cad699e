#include "actions/driver.h"

#include <stdlib.h>
#include <string.h>

#include "actions/controllers.h"
#include "actions/rules.h"
#include "actions/target.h"
#include "base/digest.h"
#include "base/memory.h"
#include "nav/chart.h"

static const rw_controller *controller_of(const rw_action_def *def) {
    static const rw_controller *const controllers[RW_ACTION_KIND_COUNT] = {
        [RW_MOVE_BY] = &rw_drive_controller,       [RW_MOVE_TO] = &rw_drive_controller,
        [RW_TURN_BY] = &rw_drive_controller,       [RW_TURN_TO] = &rw_drive_controller,
        [RW_REACH_FOR] = &rw_reach_controller,     [RW_RESET_ARM] = &rw_reach_controller,
        [RW_GRASP] = &rw_grasp_controller,         [RW_DROP] = &rw_drop_controller,
        [RW_PICK_UP] = &rw_pick_up_controller,     [RW_PLACE] = &rw_place_controller,
        [RW_PUT_IN] = &rw_place_controller,        [RW_GIVE] = &rw_give_controller,
        [RW_LOOK_AT] = &rw_gaze_controller,        [RW_ROTATE_HEAD] = &rw_gaze_controller,
        [RW_RESET_HEAD] = &rw_gaze_controller,     [RW_ANIMATE] = &rw_animate_controller,
        [RW_NAVIGATE_TO] = &rw_journey_controller, [RW_PATROL] = &rw_journey_controller,
        [RW_OPEN] = &rw_journey_controller,        [RW_CLOSE] = &rw_journey_controller};
    return controllers[def->kind];
}

void rw_driver_init(rw_driver *driver, rw_replicant *replicant, const rw_crowd *crowd,
                    rw_driver *const *peers) {
    *driver = (rw_driver){.replicant = replicant,
                          .crowd = crowd,
                          .peers = peers,
                          .rules = {true, true, true, true, NULL, 0}};
}

void rw_driver_free(rw_driver *driver) {
    free(driver->rules.excluded);
    free(driver->operator_slot);
    rw_geodesic_destroy(driver->geodesic);
    rw_chart_destroy(driver->chart);
}

bool rw_driver_reserve_rules(rw_driver *driver, int count, rw_error *error) {
    rw_id *ids =
        rw_reserve(driver->rules.excluded, &driver->excluded_capacity, count, sizeof *ids, error);
    driver->rules.excluded = ids != NULL ? ids : driver->rules.excluded;
    return ids != NULL;
}

bool rw_driver_set_rules(rw_driver *driver, rw_rules rules, rw_error *error) {
    const rw_scene *scene = driver->replicant->scene;
    for (int i = 0; i < rules.excluded_count; i++) {
        if (rules.excluded[i] < 1 || rules.excluded[i] >= scene->next_id) {
            return rw_scene_fail_missing(scene, rules.excluded[i], error);
        }
    }
    if (!rw_driver_reserve_rules(driver, rules.excluded_count, error)) {
        return false;
    }
    for (int i = 0; i < rules.excluded_count; i++) {
        driver->rules.excluded[i] = rules.excluded[i];
    }
    rules.excluded = driver->rules.excluded;
    driver->rules = rules;
    return true;
}

static void retire(rw_driver *driver, const rw_outcome *outcome) {
    if (outcome->serial != 0) {
        driver->retired[driver->ledger.retired_count++ % RW_RETIRED_OUTCOMES] = *outcome;
    }
}

const rw_outcome *rw_driver_outcome(const rw_driver *driver, uint32_t serial) {
    for (int i = 0; i < RW_ACTION_SLOTS + RW_RETIRED_OUTCOMES; i++) {
        const rw_outcome *outcome = i < RW_ACTION_SLOTS ? &driver->actions[i].outcome
                                                        : &driver->retired[i - RW_ACTION_SLOTS];
        if (outcome->serial == serial && serial != 0) {
            return outcome;
        }
    }
    return NULL;
}

static int slots_in_use(const rw_driver *driver) {
    return driver->is_idle ? 0 : RW_ACTION_SLOTS;
}

unsigned rw_driver_busy(const rw_driver *driver) {
    unsigned channels = 0;
    for (int slot = 0; slot < slots_in_use(driver); slot++) {
        const rw_action *action = &driver->actions[slot];
        channels |= rw_action_is_running(action) ? action->channels : 0;
    }
    return channels;
}

static void cancel(rw_driver *driver, rw_action *action, const char *reason) {
    action->culprit = 0;
    if (rw_action_is_running(action)) {
        rw_action_fail(action, RW_CANCELLED, "%s", reason);
        controller_of(&action->def)->finish(driver, action);
    }
}

void rw_driver_cancel(rw_driver *driver, unsigned channels, const char *reason) {
    for (int slot = 0; slot < slots_in_use(driver); slot++) {
        if ((driver->actions[slot].channels & channels) != 0) {
            cancel(driver, &driver->actions[slot], reason);
        }
    }
}

void rw_driver_cancel_one(rw_driver *driver, uint32_t serial, const char *reason) {
    for (int slot = 0; slot < RW_ACTION_SLOTS; slot++) {
        rw_action *action = &driver->actions[slot];
        if (action->outcome.serial == serial && rw_action_is_running(action)) {
            cancel(driver, action, reason);
        }
    }
}

void rw_driver_abandon(rw_driver *driver, const char *reason) {
    unsigned busy = rw_driver_busy(driver);
    rw_driver_cancel(driver, ~0U, reason);
    driver->ledger.lifted_elbows &= ~busy;
    for (int limb = 0; limb < RW_LIMB_COUNT; limb++) {
        if ((busy >> limb & 1U) != 0) {
            driver->replicant->control->limb_modes[limb] = RW_LIMB_REST;
        }
    }
}

static void copy_hand(rw_control *to, const rw_control *from, int side) {
    memcpy(to->fingers[side], from->fingers[side], sizeof to->fingers[side]);
    to->grip_closed[side] = from->grip_closed[side];
    to->grip_body[side] = from->grip_body[side];
    to->grip_pose[side] = from->grip_pose[side];
    to->grip_level[side] = from->grip_level[side];
    to->release_given[side] = from->release_given[side];
    to->release_velocity[side] = from->release_velocity[side];
}

static void copy_channels(rw_control *to, const rw_control *from, unsigned channels) {
    if ((channels & RW_CHANNEL_BASE) != 0) {
        memcpy(to, from, offsetof(rw_control, limb_modes));
    }
    for (int limb = 0; limb < RW_LIMB_COUNT; limb++) {
        if ((channels >> limb & 1U) != 0) {
            to->limb_modes[limb] = from->limb_modes[limb];
            to->limb_targets[limb] = from->limb_targets[limb];
        }
    }
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if ((channels & rw_grip_channel(side)) != 0) {
            copy_hand(to, from, side);
        }
    }
    if ((channels & RW_CHANNEL_CLIP) != 0) {
        to->clip = from->clip;
        to->clip_phase = from->clip_phase;
        to->clip_weight = from->clip_weight;
    }
}

bool rw_driver_take_over(rw_driver *driver, const rw_control *control, unsigned channels,
                         rw_error *error) {
    if (!rw_replicant_check_control(driver->replicant, control, error)) {
        return false;
    }
    rw_control taken = *control; // it may be the replicant's own, which cancelling writes to
    rw_driver_cancel(driver, channels, RW_REPLACED_BY_CONTROL);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        // An elbow that was lifted for one place of the hand would be wrong for the next.
        if ((channels & rw_arm_channels(side)) != 0 &&
            (driver->ledger.lifted_elbows & rw_arm_channels(side)) != 0) {
            driver->ledger.lifted_elbows &= ~rw_arm_channels(side);
            driver->replicant->control->limb_modes[rw_elbow_limb(side)] = RW_LIMB_REST;
        }
    }
    driver->ledger.carrying &= ~channels;
    copy_channels(driver->replicant->control, &taken, channels);
    return true;
}

static const rw_action *forbidden_repeat(const rw_driver *driver, const rw_action_def *def) {
    for (int slot = 0; slot < RW_ACTION_SLOTS; slot++) {
        const rw_action *action = &driver->actions[slot];
        if (rw_may_not_repeat(driver, action) &&
            controller_of(&action->def) == controller_of(def) && action->def.sides == def->sides) {
            return action;
        }
    }
    return NULL;
}

static rw_action *oldest_idle_slot(rw_driver *driver) {
    rw_action *oldest = &driver->actions[0];
    for (int slot = 1; slot < RW_ACTION_SLOTS; slot++) {
        rw_action *action = &driver->actions[slot];
        if (!rw_action_is_running(action) &&
            (rw_action_is_running(oldest) || action->outcome.serial < oldest->outcome.serial)) {
            oldest = action;
        }
    }
    return oldest;
}

// Returns whether it is running. Its serial is the driver's last.
static bool begin(rw_driver *driver, const rw_action_def *def, bool incidental) {
    rw_ledger *ledger = &driver->ledger;
    uint64_t place = rw_digest(ledger->last_tag, &driver->replicant->base, sizeof(rw_pose));
    ledger->last_tag = (uint32_t)rw_digest(place, def, sizeof *def);
    rw_action action = {
        .def = *def,
        .outcome = {.serial = ++ledger->last_serial, .tag = ledger->last_tag, .kind = def->kind},
        .incidental = incidental};
    rw_note_old_contacts(driver, &action);
    controller_of(def)->start(driver, &action, incidental ? NULL : forbidden_repeat(driver, def));
    if (!rw_action_is_running(&action)) {
        retire(driver, &action.outcome);
        return false;
    }
    rw_driver_cancel(driver, action.channels, "replaced by a later action");
    // Whatever collided before is no longer the previous action.
    for (int other = 0; other < RW_ACTION_SLOTS; other++) {
        driver->actions[other].culprit = 0;
    }
    rw_action *slot = oldest_idle_slot(driver);
    retire(driver, &slot->outcome);
    *slot = action;
    driver->is_idle = false;
    return true;
}

// A limb with an action of its own is left to it.
static void reset_idle_limbs(rw_driver *driver, float duration) {
    const int32_t *modes = driver->replicant->control->limb_modes;
    unsigned busy = rw_driver_busy(driver);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        unsigned kept =
            driver->replicant->grips[side].load != NULL ? busy | driver->ledger.carrying : busy;
        if ((kept & rw_arm_channels(side)) == 0 && modes[rw_hand_limb(side)] != RW_LIMB_REST) {
            rw_action_def def = {.kind = RW_RESET_ARM, .sides = 1 << side, .duration = duration};
            begin(driver, &def, true);
        }
    }
    if ((busy & RW_CHANNEL_HEAD) == 0 && modes[RW_LIMB_HEAD] == RW_LIMB_ORIENT) {
        begin(driver, &(rw_action_def){.kind = RW_RESET_HEAD, .duration = duration}, true);
    }
}

bool rw_driver_check(const rw_driver *driver, const rw_action_def *def, rw_error *error) {
    if (def->kind < 0 || def->kind >= RW_ACTION_KIND_COUNT) {
        return RW_FAIL(error, RW_ERROR_INVALID, "there is no kind of action %d", def->kind);
    }
    if (def->bounds_point < 0 || def->bounds_point >= RW_BOUNDS_POINT_COUNT) {
        return RW_FAIL(error, RW_ERROR_INVALID, "there is no bounds point %d", def->bounds_point);
    }
    return rw_check_target(driver, &def->target, error) &&
           rw_check_target(driver, &def->right_target, error) &&
           controller_of(def)->check(driver, def, error);
}

bool rw_driver_start(rw_driver *driver, const rw_action_def *def, uint32_t *serial,
                     rw_error *error) {
    if (!rw_driver_check(driver, def, error)) {
        return false;
    }
    bool running = begin(driver, def, false);
    *serial = driver->ledger.last_serial;
    if (def->giver == 0) {
        driver->ledger.latest = *serial;
    }
    if (running && def->reset_arms) {
        reset_idle_limbs(driver, def->duration);
    }
    return rw_scene_check_memory(driver->replicant->scene, error);
}

static bool has_lost(const rw_driver *driver, rw_action *action, const rw_target *target) {
    bool lost = target->has_id && rw_find_collider(driver, target->id) == NULL;
    if (lost) {
        rw_action_fail(action, RW_CANCELLED, "its target, id %d, was removed", target->id);
    }
    return lost;
}

void rw_driver_before_step(rw_driver *driver) {
    for (int slot = 0; slot < slots_in_use(driver); slot++) {
        rw_action *action = &driver->actions[slot];
        if (!rw_action_is_running(action)) {
            continue;
        }
        const rw_controller *controller = controller_of(&action->def);
        // Edits come between steps, so a target that is here now is here after the step too.
        if (!has_lost(driver, action, &action->def.target) &&
            !has_lost(driver, action, &action->def.right_target)) {
            controller->before_step(driver, action);
        }
        action->stepped = true;
        if (!rw_action_is_running(action)) {
            controller->finish(driver, action);
        }
    }
}

static bool is_idle(const rw_driver *driver) {
    for (int slot = 0; slot < slots_in_use(driver); slot++) {
        if (rw_action_is_running(&driver->actions[slot]) || driver->actions[slot].culprit != 0) {
            return false;
        }
    }
    return true;
}

void rw_driver_after_step(rw_driver *driver) {
    for (int slot = 0; slot < slots_in_use(driver); slot++) {
        rw_action *action = &driver->actions[slot];
        if (!rw_action_is_running(action) || !action->stepped) {
            continue;
        }
        const rw_controller *controller = controller_of(&action->def);
        action->steps += action->steps < INT32_MAX - 1; // a patrol may go on for ever
        controller->after_step(driver, action);
        if (!rw_action_is_running(action)) {
            controller->finish(driver, action);
        }
    }
    driver->is_idle = is_idle(driver);
}
