// What an action aims at: a position, a body or another replicant.
#ifndef RW_ACTIONS_TARGET_H
#define RW_ACTIONS_TARGET_H

#include "actions/driver.h"

// A body's collider or a replicant's hull; NULL if nothing has this id.
const rw_collider *rw_find_collider(const rw_driver *driver, rw_id id);

bool rw_check_target(const rw_driver *driver, const rw_action_def *def, rw_error *error);

// In the world, as it is now: a point of a body's bounds, or a replicant's position.
rw_vec3 rw_target_point(const rw_driver *driver, const rw_action_def *def);

#endif
