// How replicants that follow routes get past each other.
#ifndef RW_ACTIONS_TRAFFIC_H
#define RW_ACTIONS_TRAFFIC_H

#include "actions/driver.h"
#include "nav/lookout.h"
#include "nav/planner.h"

// The running navigate_to, patrol, open or close of the replicant with this id, or NULL.
const rw_action *rw_journey_of(const rw_driver *driver, rw_id id);

// First come those that follow no route, then patrols that do not yield, navigate_to, and the other
// patrols. Among equals it is the lower id.
bool rw_must_give_way(const rw_driver *driver, const rw_action *action, rw_id other);

// What is in the way of the next stretch of the action's course.
rw_obstruction rw_look_ahead(const rw_driver *driver, const rw_action *action);

// To the nearest place that is clear of what is left of another's course.
bool rw_plan_aside(const rw_traveller *traveller, const rw_replicant *other,
                   const rw_course *course, rw_way *way);

// Whether that course has yet to bring it past the replicant.
bool rw_is_yet_to_pass(const rw_replicant *replicant, const rw_course *course);

#endif
