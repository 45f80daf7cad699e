#include "actions/journey_plan.h"

#include <stdlib.h>

#include "actions/chore.h"
#include "actions/course.h"
#include "actions/destination.h"
#include "actions/haul_plan.h"
#include "actions/rules.h"
#include "actions/target.h"
#include "actions/traffic.h"

// Until a stalemate, it goes round only if that adds less than this, in metres.
#define SHORT_DETOUR 3.0f

// On the way to one goal. They make sure that navigate_to ends.
#define MOST_PLANS 200
#define MOST_STALLS 3

static rw_target target_of(const rw_action *action) {
    return action->def.kind == RW_PATROL
               ? (rw_target){.pose.position = action->def.points[action->journey.point]}
               : action->def.target;
}

rw_vec3 rw_journey_aim(const rw_driver *driver, const rw_action *action) {
    rw_target target = target_of(action);
    return target.has_id ? rw_collider_pose(rw_find_collider(driver, target.id)).position
                         : target.pose.position;
}

static float length_of(const rw_way *way) {
    float length = 0.0f;
    for (int i = 1; i < way->count; i++) {
        length += fabsf(way->items[i].leg.distance);
    }
    return length;
}

// Takes the route as its course, if there is one of no more than `longest` metres.
static bool try_route(const rw_driver *driver, rw_action *action, const rw_traveller *traveller,
                      float longest, rw_barrier *barrier) {
    rw_target target = target_of(action);
    rw_way way = {0};
    const rw_chore *chore = &action->journey.chore;
    bool found =
        (chore->body != 0
             ? rw_plan_to_haul(driver, traveller, chore, rw_chore_sides(action), &way, barrier)
             : rw_plan_to(driver, traveller, &action->def, &target, &way, barrier)) &&
        length_of(&way) <= longest;
    if (found) {
        action->journey.is_partial = !rw_course_set(&action->journey.course, &way);
        action->journey.aim = rw_journey_aim(driver, action);
    }
    free(way.items);
    return found;
}

bool rw_heed_grazed_door(const rw_driver *driver, rw_action *action, rw_id door) {
    rw_journey before = action->journey;
    if (!rw_take_on_door(driver, action, door)) {
        return false;
    }
    rw_action trial = *action;
    trial.journey = before;
    rw_leave_door(&trial.journey, door);
    rw_traveller traveller = rw_journey_traveller(driver, &trial, false);
    rw_barrier barrier;
    if (try_route(driver, &trial, &traveller, rw_course_length(&before.course) + SHORT_DETOUR,
                  &barrier)) {
        action->journey.chore = before.chore;
        rw_leave_door(&action->journey, door);
    }
    return true;
}

static bool try_going_aside(const rw_driver *driver, rw_action *action,
                            const rw_traveller *traveller) {
    rw_journey *journey = &action->journey;
    const rw_action *theirs = rw_journey_of(driver, journey->blocker);
    if (theirs == NULL || theirs->journey.stage != RW_JOURNEY_GOING ||
        (theirs->def.yields && theirs->journey.blocker == 0) ||
        (!rw_must_give_way(driver, action, journey->blocker) && journey->waited < RW_STALEMATE)) {
        return false;
    }
    rw_way way = {0};
    const rw_replicant *other =
        driver->crowd->items[rw_crowd_find(driver->crowd, journey->blocker)];
    bool found = rw_plan_aside(traveller, other, &theirs->journey.course, &way) && way.count > 1;
    if (found) {
        rw_course_set(&journey->course, &way);
        journey->favoured = journey->blocker;
        rw_journey_enter(journey, RW_JOURNEY_GOING_ASIDE);
    }
    free(way.items);
    return found;
}

void rw_head_for_next_point(rw_action *action) {
    rw_journey *journey = &action->journey;
    *journey =
        (rw_journey){RW_JOURNEY_PAUSING, .point = (journey->point + 1) % action->def.point_count};
}

bool rw_has_next_point(const rw_action *action) {
    const rw_action_def *def = &action->def;
    return def->kind == RW_PATROL && (def->loops || action->journey.point + 1 < def->point_count);
}

static void refuse(const rw_driver *driver, rw_action *action, const rw_barrier *barrier) {
    char reason[RW_REASON_SIZE];
    rw_describe_barrier(driver->replicant, barrier, reason);
    if (action->def.kind == RW_PATROL) {
        rw_action_fail(action, RW_NO_PATH, "on the way to waypoint %d, %.200s",
                       action->journey.point, reason);
    } else {
        rw_action_fail(action, RW_NO_PATH, "%s", reason);
    }
}

// Other replicants may move, so a way that only they close is still worth setting out on.
void rw_journey_plan(const rw_driver *driver, rw_action *action, bool resets_arms) {
    rw_journey *journey = &action->journey;
    rw_review_chore(driver, action);
    if (!rw_action_is_running(action)) {
        return;
    }
    rw_traveller alone = rw_journey_traveller(driver, action, resets_arms), among = alone;
    rw_heed_crowd(&among, driver);
    bool is_hopeful = journey->blocker != 0 && journey->stage == RW_JOURNEY_GOING &&
                      !journey->is_partial &&
                      journey->waited < rw_min(RW_STALEMATE, action->def.patience);
    float longest = is_hopeful ? rw_course_length(&journey->course) + SHORT_DETOUR : INFINITY;
    rw_barrier barrier;
    journey->plan_count++;
    rw_journey_enter(journey, RW_JOURNEY_GOING);
    if (action->def.yields && driver->crowd->count > 1) {
        if (try_route(driver, action, &among, longest, &barrier) ||
            try_going_aside(driver, action, &among)) {
            journey->blocker = 0;
            return;
        }
        if (journey->blocker != 0 && journey->waited >= action->def.patience) {
            rw_has_next_point(action) ? rw_head_for_next_point(action)
                                      : refuse(driver, action, &barrier);
            return;
        }
    }
    if (try_route(driver, action, &alone, INFINITY, &barrier)) {
        return;
    }
    if (journey->chore.body == 0) {
        refuse(driver, action, &barrier);
        return;
    }
    rw_give_up_chore(driver, action, &barrier);
    journey->course = (rw_course){.origin = rw_station_of(driver->replicant)};
    rw_journey_enter(journey, RW_JOURNEY_HALTING);
}

void rw_journey_plan_again(const rw_driver *driver, rw_action *action) {
    const rw_journey *journey = &action->journey;
    if (journey->plan_count < MOST_PLANS && journey->stall_count < MOST_STALLS) {
        rw_journey_plan(driver, action, false);
    } else if (rw_has_next_point(action)) {
        rw_head_for_next_point(action);
    } else {
        rw_vec3 left = rw_sub(rw_journey_aim(driver, action), driver->replicant->base.position);
        rw_action_fail(action, RW_FAILED_TO_MOVE, "%s %.2f m from the destination",
                       journey->stall_count < MOST_STALLS ? "gave up planning again," : "stalled",
                       rw_length(rw_horizontal(left)));
    }
}
