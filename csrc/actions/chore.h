// A journey's chores: the joint that open or close is to move, and the doors on any route.
#ifndef RW_ACTIONS_CHORE_H
#define RW_ACTIONS_CHORE_H

#include "actions/driver.h"
#include "nav/barrier.h"

// The target of an open or a close.
bool rw_check_chore(const rw_driver *driver, const rw_action_def *def, rw_error *error);

// Makes opening it the present chore, if this is a door that can be opened further. Returns
// whether it did.
bool rw_take_on_door(const rw_driver *driver, rw_action *action, rw_id id);

// From now on the journey's plans take this door as it is.
void rw_leave_door(rw_journey *journey, rw_id door);

// Before each plan. Drops a chore that is done or cannot be, and takes up the action's own if it
// has no other. That may end the action.
void rw_review_chore(const rw_driver *driver, rw_action *action);

// After a plan has found no way to do the present chore. That may end the action.
void rw_give_up_chore(const rw_driver *driver, rw_action *action, const rw_barrier *barrier);

// Another replicant that has the same chore and is to do it first, or 0. First is one that has its
// hand out, then one on the side that the body opens to, who would be in the other's way.
rw_id rw_chore_rival(const rw_driver *driver, const rw_action *action);

// Who the action's routes are for.
rw_traveller rw_journey_traveller(const rw_driver *driver, const rw_action *action,
                                  bool resets_arms);

// The hands that the present chore may use.
int32_t rw_chore_sides(const rw_action *action);

// Counts a haul that has just ended, or could not begin.
void rw_note_haul(const rw_driver *driver, rw_chore *chore);

#endif
