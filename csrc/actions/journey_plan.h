// How a journey gets its next course: round other replicants, aside for them, or as if they were
// not there. journey.c follows the course, and says when to plan.
#ifndef RW_ACTIONS_JOURNEY_PLAN_H
#define RW_ACTIONS_JOURNEY_PLAN_H

#include "actions/driver.h"

// After this many seconds, it no longer expects another replicant to move on or to make way.
#define RW_STALEMATE 4.0f

static inline void rw_journey_enter(rw_journey *journey, rw_journey_stage stage) {
    journey->stage = stage;
    journey->time = journey->stalled = journey->next_look = 0.0f;
}

// Where the target is now.
rw_vec3 rw_journey_aim(const rw_driver *driver, const rw_action *action);

bool rw_has_next_point(const rw_action *action);
void rw_head_for_next_point(rw_action *action);

// For a door that the course passes too closely: it resolves to go round the leaf if it can, and
// else to open it. Returns whether that calls for a new plan.
bool rw_heed_grazed_door(const rw_driver *driver, rw_action *action, rw_id door);

// Either may end the action. The second also gives up on a goal that has taken too many plans.
void rw_journey_plan(const rw_driver *driver, rw_action *action, bool resets_arms);
void rw_journey_plan_again(const rw_driver *driver, rw_action *action);

#endif
