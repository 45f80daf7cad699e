// The collision rules: which contacts end an action, and which actions are refused.
#ifndef RW_ACTIONS_RULES_H
#define RW_ACTIONS_RULES_H

#include "actions/driver.h"

bool rw_is_excluded(const rw_driver *driver, rw_id id);

// From here on, what is touched now counts only if the action presses further into it.
void rw_note_old_contacts(const rw_driver *driver, rw_action *action);

// Ends the action if a contact counts, and returns whether it did.
bool rw_end_on_collision(const rw_driver *driver, rw_action *action);

// Whether the action has just collided with something that would still count.
bool rw_may_not_repeat(const rw_driver *driver, const rw_action *previous);

void rw_refuse_repeat(const rw_driver *driver, rw_action *action, const rw_action *previous);

#endif
