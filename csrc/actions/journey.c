// navigate_to, patrol, open and close: plan, follow, look ahead, and plan again when the way is
// blocked. While there is a chore, routes lead to where that can be done instead.
#include "actions/chore.h"
#include "actions/controllers.h"
#include "actions/course.h"
#include "actions/destination.h"
#include "actions/drive.h"
#include "actions/haul.h"
#include "actions/haul_plan.h"
#include "actions/journey_plan.h"
#include "actions/rules.h"
#include "actions/target.h"
#include "actions/traffic.h"

// All in seconds.
#define LOOK_INTERVAL 0.1f
#define STALL_TIME 1.5f
// Before planning round another replicant: one that has right of way waits least, and so goes
// first.
#define SHORT_WAIT 0.5f
#define LONG_WAIT 1.1f

// A target may move this far before the route is planned again, and before it is in the end.
#define TARGET_DRIFT 0.5f
#define FINAL_DRIFT 0.1f

static bool check(const rw_driver *driver, const rw_action_def *def, rw_error *error) {
    const rw_body *body = rw_scene_find(driver->replicant->scene, def->target.id);
    if (def->target.has_id && body != NULL && body->holder == driver->replicant->id) {
        return RW_FAIL(error, RW_ERROR_INVALID, "target %d is held by the replicant itself",
                       body->id);
    }
    return rw_check_journey(def, error) &&
           (!rw_works_joint(def->kind) || rw_check_chore(driver, def, error));
}

static void start(const rw_driver *driver, rw_action *action, const rw_action *previous) {
    (void)previous; // a new plan is not the same motion
    action->channels = RW_CHANNEL_BASE;
    rw_journey_plan(driver, action, action->def.reset_arms != 0);
    // A course begins from rest.
    if (!rw_is_standing(driver->replicant) && rw_has_wheels(driver->replicant)) {
        action->journey.course.count = 0;
        rw_journey_enter(&action->journey, RW_JOURNEY_HALTING);
    }
}

static bool is_under_way(const rw_journey *journey) {
    return journey->stage == RW_JOURNEY_GOING || journey->stage == RW_JOURNEY_GOING_ASIDE;
}

// Arms that are going back to rest are still out over the table.
static bool is_waiting_for_arms(const rw_driver *driver) {
    for (int slot = 0; slot < RW_ACTION_SLOTS; slot++) {
        const rw_action *other = &driver->actions[slot];
        if (rw_action_is_running(other) && other->incidental && other->def.kind == RW_RESET_ARM) {
            return true;
        }
    }
    return false;
}

static void look(const rw_driver *driver, rw_action *action) {
    rw_journey *journey = &action->journey;
    journey->next_look -= driver->replicant->scene->dt;
    if (journey->next_look > 0.0f) {
        return;
    }
    journey->next_look = LOOK_INTERVAL;
    rw_obstruction ahead = rw_look_ahead(driver, action);
    if (ahead.id == 0 && ahead.grazed != 0 && rw_heed_grazed_door(driver, action, ahead.grazed)) {
        rw_journey_enter(journey, RW_JOURNEY_HALTING);
        return;
    }
    rw_id id = ahead.id;
    bool is_replicant = rw_crowd_find(driver->crowd, id) >= 0;
    bool has_drifted = journey->stage == RW_JOURNEY_GOING && journey->time > LONG_WAIT &&
                       rw_distance(rw_journey_aim(driver, action), journey->aim) >
                           TARGET_DRIFT + 0.3f * rw_course_length(&journey->course);
    journey->time = is_replicant && journey->blocker == 0 ? 0.0f : journey->time;
    journey->blocker = is_replicant ? id : 0;
    if ((id != 0 && !is_replicant) || has_drifted) {
        rw_take_on_door(driver, action, id);
        rw_journey_enter(journey, RW_JOURNEY_HALTING);
    }
}

static bool has_waited_enough(const rw_driver *driver, const rw_action *action) {
    const rw_journey *journey = &action->journey;
    int place = rw_crowd_find(driver->crowd, journey->blocker);
    bool is_passing = place >= 0 && !rw_is_standing(driver->crowd->items[place]);
    bool gives_way = rw_journey_of(driver, journey->blocker) != NULL &&
                     rw_must_give_way(driver, action, journey->blocker);
    // It tries less and less often, since a plan that fails is slow.
    return journey->time > 0.1f * journey->waited + (is_passing  ? RW_STALEMATE
                                                     : gives_way ? LONG_WAIT
                                                                 : SHORT_WAIT);
}

static bool should_plan(const rw_driver *driver, const rw_action *action) {
    const rw_journey *journey = &action->journey;
    // Whatever is pushing it about, it must not wait for ever.
    if (journey->course.rate > 0.0f ||
        (!rw_is_standing(driver->replicant) && journey->time < RW_STALEMATE)) {
        return false;
    }
    if (journey->stage == RW_JOURNEY_STANDING_ASIDE) {
        const rw_action *theirs = rw_journey_of(driver, journey->favoured);
        return theirs == NULL || !rw_is_yet_to_pass(driver->replicant, &theirs->journey.course) ||
               journey->time > rw_min(action->def.patience, 3.0f * RW_STALEMATE);
    }
    if (journey->stage == RW_JOURNEY_PAUSING) {
        return journey->time >= rw_max(action->def.amount, LOOK_INTERVAL);
    }
    return journey->stage == RW_JOURNEY_HALTING ||
           (journey->blocker != 0 && has_waited_enough(driver, action));
}

static bool waits_for_rival(const rw_driver *driver, rw_action *action) {
    rw_journey *journey = &action->journey;
    bool is_patient = journey->chore.body != 0 && journey->waited < action->def.patience;
    rw_id rival = is_patient ? rw_chore_rival(driver, action) : 0;
    if (rival != 0) {
        journey->stage = RW_JOURNEY_HALTING;
        journey->blocker = rival;
    }
    return rival != 0;
}

static void before_step(rw_driver *driver, rw_action *action) {
    rw_replicant *replicant = driver->replicant;
    rw_journey *journey = &action->journey;
    if (journey->stage == RW_JOURNEY_HAULING) {
        rw_drive_haul(driver, action);
        return;
    }
    bool is_ready = !is_waiting_for_arms(driver) && !waits_for_rival(driver, action);
    if (is_ready && should_plan(driver, action)) {
        rw_journey_plan_again(driver, action);
    }
    if (is_ready && is_under_way(journey) && rw_action_is_running(action)) {
        look(driver, action);
    }
    bool halts = !is_ready || !is_under_way(journey) || journey->blocker != 0;
    replicant->control->base_mode = RW_BASE_VELOCITY;
    replicant->control->velocity =
        rw_course_steer(&journey->course, replicant, &action->def, halts);
}

static void begin_haul(rw_driver *driver, rw_action *action) {
    rw_journey *journey = &action->journey;
    rw_id body = journey->chore.body;
    rw_review_chore(driver, action); // someone else may have done it meanwhile
    rw_journey_enter(journey, RW_JOURNEY_HALTING);
    if (!rw_action_is_running(action) || journey->chore.body != body) {
        return;
    }
    rw_traveller traveller = rw_journey_traveller(driver, action, false);
    rw_heed_crowd(&traveller, driver);
    if (rw_plan_haul(driver, &traveller, &journey->chore, rw_chore_sides(action))) {
        rw_journey_enter(journey, RW_JOURNEY_HAULING);
        rw_begin_haul(driver, action);
    } else {
        rw_note_haul(driver, &journey->chore);
    }
}

static void end_haul(rw_driver *driver, rw_action *action) {
    rw_journey *journey = &action->journey;
    rw_end_haul(driver, action);
    rw_note_haul(driver, &journey->chore);
    rw_note_old_contacts(driver, action);
    action->channels = RW_CHANNEL_BASE;
    journey->course = (rw_course){.origin = rw_station_of(driver->replicant)};
    rw_journey_enter(journey, RW_JOURNEY_HALTING);
}

static void end_course(rw_driver *driver, rw_action *action) {
    rw_journey *journey = &action->journey;
    const rw_action_def *def = &action->def;
    rw_vec3 aim = rw_journey_aim(driver, action);
    bool is_there = def->target.has_id ? rw_distance(aim, journey->aim) <= FINAL_DRIFT
                                       : rw_apart(rw_point_of(aim),
                                                  rw_point_of(driver->replicant->base.position)) <=
                                             def->arrived_at;
    if (journey->stage == RW_JOURNEY_GOING_ASIDE) {
        rw_journey_enter(journey, RW_JOURNEY_STANDING_ASIDE);
    } else if (journey->is_partial || (journey->chore.body == 0 && !is_there)) {
        rw_journey_enter(journey, RW_JOURNEY_HALTING);
    } else if (journey->chore.body != 0) {
        if (rw_is_standing(driver->replicant) || journey->time > RW_STALEMATE) {
            begin_haul(driver, action);
        }
    } else if (rw_has_next_point(action)) {
        rw_head_for_next_point(action);
    } else if (rw_is_standing(driver->replicant) || journey->time > RW_STALEMATE) {
        rw_action_succeed(action);
    }
}

// Whether the base has gone on failing to do what it is told.
static bool has_stalled(const rw_replicant *replicant, rw_journey *journey) {
    const rw_course *course = &journey->course;
    bool spins = !rw_course_is_done(course) && rw_leg_is_spin(course->legs[course->index]);
    bool lags = fabsf(rw_base_rate(replicant, spins)) < 0.2f * course->rate;
    journey->stalled =
        rw_max(journey->stalled + (lags ? 1.0f : -0.25f) * replicant->scene->dt, 0.0f);
    return journey->stalled > STALL_TIME;
}

static void after_step(rw_driver *driver, rw_action *action) {
    const rw_replicant *replicant = driver->replicant;
    rw_journey *journey = &action->journey;
    float dt = replicant->scene->dt;
    // A pedestrian walks on after a bump.
    if (action->def.kind != RW_PATROL && rw_end_on_collision(driver, action)) {
        return;
    }
    if (journey->stage == RW_JOURNEY_HAULING) {
        if (rw_is_haul_over(driver, action)) {
            end_haul(driver, action);
        }
        return;
    }
    bool was_done = rw_course_is_done(&journey->course);
    journey->time += dt;
    journey->waited = rw_max(journey->waited + (journey->blocker != 0 ? dt : -0.5f * dt), 0.0f);
    bool is_stalled = is_under_way(journey) && has_stalled(replicant, journey);
    if (!rw_course_advance(&journey->course, replicant) || is_stalled) {
        journey->stall_count += is_stalled;
        journey->course = (rw_course){.origin = rw_station_of(replicant)};
        rw_journey_enter(journey, RW_JOURNEY_HALTING);
    } else if (is_under_way(journey) && rw_course_is_done(&journey->course)) {
        journey->time = was_done ? journey->time : 0.0f;
        end_course(driver, action);
    }
}

static void finish(rw_driver *driver, const rw_action *action) {
    if (action->journey.stage == RW_JOURNEY_HAULING) {
        rw_end_haul(driver, action);
    }
    rw_halt_base(driver, action);
}

const rw_controller rw_journey_controller = {check, start, before_step, after_step, finish};
