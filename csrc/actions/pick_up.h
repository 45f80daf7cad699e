// Which hand takes a body.
#ifndef RW_ACTIONS_PICK_UP_H
#define RW_ACTIONS_PICK_UP_H

#include "actions/driver.h"

// The one of `sides` that best suits a body at a point in the world.
int rw_choose_taking_hand(const rw_driver *driver, int32_t sides, rw_vec3 point);

#endif
