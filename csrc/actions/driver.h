// Runs a replicant's actions. Any that need different channels run at once.
//
// A driver only reads the world and writes the control record, so a run can be replayed from the
// records alone.
#ifndef RW_ACTIONS_DRIVER_H
#define RW_ACTIONS_DRIVER_H

#include "actions/action.h"

// When a contact ends an action. See docs/collisions.md.
typedef struct rw_rules {
    bool objects, avoid, held, previous_was_same;
    rw_id *excluded;
    int excluded_count;
} rw_rules;

// One more than can run at once: on the base, the head, the clip, each arm and each grip.
#define RW_ACTION_SLOTS 8

#define RW_RETIRED_OUTCOMES 16

// What a driver remembers besides its actions.
typedef struct rw_ledger {
    uint32_t last_serial, last_tag, retired_count;
    uint32_t latest;        // the serial of the last action that was not started by another
    unsigned carrying;      // the channels of the hands whose targets are a carrying pose to keep
    unsigned lifted_elbows; // the channels of those whose targets an action has left behind
} rw_ledger;

typedef struct rw_driver {
    rw_replicant *replicant;
    const rw_crowd *crowd;
    struct rw_driver *const *peers;    // points to the array of the crowd's drivers, which may move
    struct rw_operator *operator_slot; // see rw_world_operator; NULL until it is first needed
    struct rw_geodesic *geodesic;      // a cache; NULL until a distance is asked for
    struct rw_chart *chart;            // likewise, until a task asks
    rw_rules rules;
    int excluded_capacity;
    rw_ledger ledger;
    // No action is running or has a culprit. The slots are then left unread, and out of the cache.
    bool is_idle;
    rw_action actions[RW_ACTION_SLOTS]; // the latest, running or not; unused slots come last
    rw_outcome retired[RW_RETIRED_OUTCOMES];

} rw_driver;

void rw_driver_init(rw_driver *driver, rw_replicant *replicant, const rw_crowd *crowd,
                    rw_driver *const *peers);
void rw_driver_free(rw_driver *driver);

// Makes room for this many excluded ids.
bool rw_driver_reserve_rules(rw_driver *driver, int count, rw_error *error);

// Copies the rules. Each excluded id must exist, or have existed.
bool rw_driver_set_rules(rw_driver *driver, rw_rules rules, rw_error *error);

bool rw_driver_check(const rw_driver *driver, const rw_action_def *def, rw_error *error);

// Checks the definition. An action that is refused gets a serial and an outcome like any other,
// and leaves the running one alone.
bool rw_driver_start(rw_driver *driver, const rw_action_def *def, uint32_t *serial,
                     rw_error *error);

// NULL once the action has left its slot and RW_RETIRED_OUTCOMES more have followed it.
const rw_outcome *rw_driver_outcome(const rw_driver *driver, uint32_t serial);

// The channels that have a running action.
unsigned rw_driver_busy(const rw_driver *driver);

// These end the running actions on any of the channels, or the one with a serial, and leave their
// limbs still.
void rw_driver_cancel(rw_driver *driver, unsigned channels, const char *reason);
void rw_driver_cancel_one(rw_driver *driver, uint32_t serial, const char *reason);

// Cancels every action, and sends the limbs that they were driving to rest.
void rw_driver_abandon(rw_driver *driver, const char *reason);

#define RW_REPLACED_BY_CONTROL "replaced by direct control"

// Direct control: checks a record, cancels the actions on `channels`, and takes those parts of it.
bool rw_driver_take_over(rw_driver *driver, const rw_control *control, unsigned channels,
                         rw_error *error);

void rw_driver_before_step(rw_driver *driver);
void rw_driver_after_step(rw_driver *driver);

#endif
