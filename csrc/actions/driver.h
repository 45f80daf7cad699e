// Runs a replicant's actions. The base, each arm and each grip run one action at a time.
//
// A driver only reads the world and writes the control record, so a run can be replayed from the
// records alone.
#ifndef RW_ACTIONS_DRIVER_H
#define RW_ACTIONS_DRIVER_H

#include "actions/action.h"

typedef enum rw_channel {
    RW_CHANNEL_BASE,
    RW_CHANNEL_LEFT_ARM,
    RW_CHANNEL_RIGHT_ARM,
    RW_CHANNEL_LEFT_GRIP,
    RW_CHANNEL_RIGHT_GRIP,
    RW_CHANNEL_COUNT
} rw_channel;

// When a contact ends an action. See docs/collisions.md.
typedef struct rw_rules {
    bool objects, avoid, held, previous_was_same;
    rw_id *excluded;
    int excluded_count;
} rw_rules;

// More than any one call can push out of the channels.
#define RW_RETIRED_OUTCOMES 8

typedef struct rw_driver {
    rw_replicant *replicant;
    const rw_crowd *crowd;
    rw_rules rules;
    rw_action actions[RW_CHANNEL_COUNT]; // the latest on each, running or not
    rw_outcome retired[RW_RETIRED_OUTCOMES];
    uint32_t last_serial, retired_count;
} rw_driver;

void rw_driver_init(rw_driver *driver, rw_replicant *replicant, const rw_crowd *crowd);
void rw_driver_free(rw_driver *driver);

// Copies the rules. Each excluded id must exist, or have existed.
bool rw_driver_set_rules(rw_driver *driver, rw_rules rules, rw_error *error);

// Checks the definition. An action that is refused gets a serial and an outcome like any other,
// and leaves the running one alone.
bool rw_driver_start(rw_driver *driver, const rw_action_def *def, uint32_t *serial,
                     rw_error *error);

// NULL once the action has left its channel and RW_RETIRED_OUTCOMES more have followed it.
const rw_outcome *rw_driver_outcome(const rw_driver *driver, uint32_t serial);

// Ends the channel's action, if one is running, and leaves its limb still.
void rw_driver_cancel(rw_driver *driver, rw_channel channel, const char *reason);

// Direct control: checks a new record, cancels the actions on `channels` (a bit for each), and
// takes it.
bool rw_driver_take_over(rw_driver *driver, const rw_control *control, unsigned channels,
                         rw_error *error);

void rw_driver_before_step(rw_driver *driver);
void rw_driver_after_step(rw_driver *driver);

#endif
