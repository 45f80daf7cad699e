// Making a haul: the hand goes out, takes hold, moves the body while the base goes with it, lets go
// and comes back. The action's errand keeps the stage.
#ifndef RW_ACTIONS_HAUL_H
#define RW_ACTIONS_HAUL_H

#include "actions/driver.h"

// Begins the haul that the action's chore has, and adds the arm to its channels.
void rw_begin_haul(rw_driver *driver, rw_action *action);

// Before each step. It writes the base's velocity too.
void rw_drive_haul(rw_driver *driver, rw_action *action);

// After each step: whether it is over, however far it got.
bool rw_is_haul_over(rw_driver *driver, rw_action *action);

// Lets go, and sends the arm to rest.
void rw_end_haul(rw_driver *driver, const rw_action *action);

#endif
