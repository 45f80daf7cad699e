// Looking ahead for obstacles.
#ifndef RW_ACTIONS_AVOID_H
#define RW_ACTIONS_AVOID_H

#include "actions/driver.h"

// The first thing that the base would meet if it went `distance` along its heading, or turned by
// `turn`; or 0. It tries the hull itself at places along the way, each resting on the ground
// there, so a ramp, a stair or a table that the knees go under is no obstacle.
rw_id rw_find_obstacle(const rw_driver *driver, float distance, float turn);

#endif
