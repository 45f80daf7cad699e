// Turns what navigate_to is asked for into a traveller and a goal, and plans between them.
#ifndef RW_ACTIONS_DESTINATION_H
#define RW_ACTIONS_DESTINATION_H

#include "actions/driver.h"
#include "nav/planner.h"

// With what it holds, and any arm that will not go back to rest. It opens doors, and other
// replicants do not count.
rw_traveller rw_traveller_for(const rw_driver *driver, bool resets_arms);

// Whether a hand is usable, empty, and without an action.
bool rw_is_hand_free(const rw_driver *driver, int side);

// Those that stand still then count, and those that are near.
void rw_heed_crowd(rw_traveller *traveller, const rw_driver *driver);

// Its outline, id and kind.
rw_goal rw_goal_at(const rw_driver *driver, const rw_target *target);

// As rw_plan_way. A route to a thing ends where a hand can get to it.
bool rw_plan_to(const rw_driver *driver, const rw_traveller *traveller, const rw_action_def *def,
                const rw_target *target, rw_way *way, rw_barrier *barrier);

#endif
