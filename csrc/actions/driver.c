#include "actions/driver.h"

#include <stdlib.h>

#include "actions/controllers.h"
#include "actions/rules.h"
#include "actions/target.h"
#include "base/memory.h"

static const rw_controller *controller_of(const rw_action_def *def) {
    switch (def->kind) {
    case RW_REACH_FOR:
    case RW_RESET_ARM:
        return &rw_reach_controller;
    case RW_GRASP:
        return &rw_grasp_controller;
    case RW_DROP:
        return &rw_drop_controller;
    default:
        return &rw_drive_controller;
    }
}

static rw_channel channel_of(const rw_action_def *def) {
    const rw_controller *controller = controller_of(def);
    if (controller == &rw_drive_controller) {
        return RW_CHANNEL_BASE;
    }
    int left = controller == &rw_reach_controller ? RW_CHANNEL_LEFT_ARM : RW_CHANNEL_LEFT_GRIP;
    return (rw_channel)(left + def->side);
}

void rw_driver_init(rw_driver *driver, rw_replicant *replicant, const rw_crowd *crowd) {
    *driver =
        (rw_driver){.replicant = replicant, .crowd = crowd, .rules = {true, true, true, true}};
}

void rw_driver_free(rw_driver *driver) {
    free(driver->rules.excluded);
}

bool rw_driver_set_rules(rw_driver *driver, rw_rules rules, rw_error *error) {
    const rw_scene *scene = driver->replicant->scene;
    for (int i = 0; i < rules.excluded_count; i++) {
        if (rules.excluded[i] < 1 || rules.excluded[i] >= scene->next_id) {
            return rw_scene_fail_missing(scene, rules.excluded[i], error);
        }
    }
    size_t size = (size_t)rules.excluded_count * sizeof(rw_id);
    rules.excluded = size > 0 ? rw_duplicate(rules.excluded, size, error) : NULL;
    if (size > 0 && rules.excluded == NULL) {
        return false;
    }
    free(driver->rules.excluded);
    driver->rules = rules;
    return true;
}

static void retire(rw_driver *driver, const rw_outcome *outcome) {
    if (outcome->serial != 0) {
        driver->retired[driver->retired_count++ % RW_RETIRED_OUTCOMES] = *outcome;
    }
}

const rw_outcome *rw_driver_outcome(const rw_driver *driver, uint32_t serial) {
    for (int i = 0; i < RW_CHANNEL_COUNT + RW_RETIRED_OUTCOMES; i++) {
        const rw_outcome *outcome = i < RW_CHANNEL_COUNT ? &driver->actions[i].outcome
                                                         : &driver->retired[i - RW_CHANNEL_COUNT];
        if (outcome->serial == serial && serial != 0) {
            return outcome;
        }
    }
    return NULL;
}

void rw_driver_cancel(rw_driver *driver, rw_channel channel, const char *reason) {
    rw_action *action = &driver->actions[channel];
    action->culprit = 0;
    if (rw_action_is_running(action)) {
        rw_action_fail(action, RW_CANCELLED, "%s", reason);
        controller_of(&action->def)->finish(driver, action);
    }
}

bool rw_driver_take_over(rw_driver *driver, const rw_control *control, unsigned channels,
                         rw_error *error) {
    if (!rw_control_check(control, rw_has_wheels(driver->replicant), error)) {
        return false;
    }
    rw_control taken = *control; // it may be the replicant's own, which cancelling writes to
    for (int channel = 0; channel < RW_CHANNEL_COUNT; channel++) {
        if ((channels >> channel & 1U) != 0) {
            rw_driver_cancel(driver, (rw_channel)channel, "replaced by direct control");
        }
    }
    *driver->replicant->control = taken;
    return true;
}

// Returns its serial.
static uint32_t begin(rw_driver *driver, const rw_action_def *def, bool incidental) {
    rw_channel channel = channel_of(def);
    rw_action *slot = &driver->actions[channel];
    rw_action action = {
        .def = *def, .outcome = {.serial = ++driver->last_serial}, .incidental = incidental};
    rw_note_old_contacts(driver, &action);
    bool forbidden = !incidental && rw_may_not_repeat(driver, slot);
    controller_of(def)->start(driver, &action, forbidden ? slot : NULL);
    if (!rw_action_is_running(&action)) {
        retire(driver, &action.outcome);
        return action.outcome.serial;
    }
    rw_driver_cancel(driver, channel, "replaced by a later action");
    retire(driver, &slot->outcome);
    *slot = action;
    // Whatever collided before is no longer the previous action.
    for (int other = 0; other < RW_CHANNEL_COUNT; other++) {
        driver->actions[other].culprit = 0;
    }
    return action.outcome.serial;
}

// An arm with an action of its own is left to it.
static void reset_idle_arms(rw_driver *driver, float duration) {
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (!rw_action_is_running(&driver->actions[RW_CHANNEL_LEFT_ARM + side]) &&
            driver->replicant->control->limb_modes[rw_hand_limb(side)] != RW_LIMB_REST) {
            rw_action_def def = {.kind = RW_RESET_ARM, .side = side, .duration = duration};
            begin(driver, &def, true);
        }
    }
}

bool rw_driver_start(rw_driver *driver, const rw_action_def *def, uint32_t *serial,
                     rw_error *error) {
    if (def->kind < 0 || def->kind >= RW_ACTION_KIND_COUNT) {
        return RW_FAIL(error, RW_ERROR_INVALID, "there is no kind of action %d", def->kind);
    }
    if (def->side != RW_LEFT && def->side != RW_RIGHT) {
        return RW_FAIL(error, RW_ERROR_INVALID, "side must be 0 or 1, not %d", def->side);
    }
    if (!rw_check_target(driver, def, error) || !controller_of(def)->check(def, error)) {
        return false;
    }
    *serial = begin(driver, def, false);
    if (def->reset_arms && driver->actions[RW_CHANNEL_BASE].outcome.serial == *serial) {
        reset_idle_arms(driver, def->duration);
    }
    return true;
}

void rw_driver_before_step(rw_driver *driver) {
    for (int channel = 0; channel < RW_CHANNEL_COUNT; channel++) {
        rw_action *action = &driver->actions[channel];
        if (!rw_action_is_running(action)) {
            continue;
        }
        const rw_controller *controller = controller_of(&action->def);
        // Edits come between steps, so a target that is here now is here after the step too.
        if (action->def.has_id && rw_find_collider(driver, action->def.id) == NULL) {
            rw_action_fail(action, RW_CANCELLED, "its target, id %d, was removed", action->def.id);
        } else {
            controller->before_step(driver, action);
        }
        if (!rw_action_is_running(action)) {
            controller->finish(driver, action);
        }
    }
}

void rw_driver_after_step(rw_driver *driver) {
    for (int channel = 0; channel < RW_CHANNEL_COUNT; channel++) {
        rw_action *action = &driver->actions[channel];
        if (!rw_action_is_running(action)) {
            continue;
        }
        const rw_controller *controller = controller_of(&action->def);
        action->steps++;
        controller->after_step(driver, action);
        if (!rw_action_is_running(action)) {
            controller->finish(driver, action);
        }
    }
}
