// What an action aims at: a position, a body or another replicant.
#ifndef RW_ACTIONS_TARGET_H
#define RW_ACTIONS_TARGET_H

#include "actions/driver.h"

// A body's collider or a replicant's hull; NULL if nothing has this id.
const rw_collider *rw_find_collider(const rw_driver *driver, rw_id id);

bool rw_check_target(const rw_driver *driver, const rw_target *target, rw_error *error);

// In the body's own frame.
rw_vec3 rw_body_point(const rw_body *body, rw_bounds_point point);

// In the world, as it is now: a point of a body's bounds, a replicant's position, or the position.
rw_vec3 rw_target_point(const rw_driver *driver, const rw_target *target, rw_bounds_point point);

// The collider's point nearest to `from`, or `otherwise` if it has no solid shape.
rw_vec3 rw_nearest_point(const rw_collider *collider, rw_vec3 from, rw_vec3 otherwise);

// The point of a target with an id that is nearest to `from`. Both are in the world.
rw_vec3 rw_target_point_near(const rw_driver *driver, const rw_target *target, rw_vec3 from);

// Words for a message. Returns `text`, or a constant.
const char *rw_target_label(const rw_driver *driver, const rw_target *target,
                            char text[RW_LABEL_SIZE]);

bool rw_is_same_target(const rw_target *a, const rw_target *b);

#endif
