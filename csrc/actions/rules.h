// The collision rules: which contacts end an action, and which actions are refused.
#ifndef RW_ACTIONS_RULES_H
#define RW_ACTIONS_RULES_H

#include "actions/driver.h"

bool rw_is_excluded(const rw_driver *driver, rw_id id);

void rw_note_old_contacts(const rw_driver *driver, rw_action *action);

// NULL unless the action began in contact with this id.
const rw_old_contact *rw_find_old_contact(const rw_action *action, rw_id id);

// Ends the action if a contact counts, and returns whether it did. `ignored` may be 0.
bool rw_end_on_collision(const rw_driver *driver, rw_action *action, rw_id ignored);

// Whether the action has just collided with something that would still count.
bool rw_may_not_repeat(const rw_driver *driver, const rw_action *previous);

void rw_refuse_repeat(const rw_driver *driver, rw_action *action, const rw_action *previous);

#endif
