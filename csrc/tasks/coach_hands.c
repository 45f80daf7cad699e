// How the expert on a control view takes a thing and puts it down, with a wrist's position alone.
#include "actions/spots.h"
#include "base/memory.h"
#include "replicant/goals.h"
#include "replicant/grip.h"
#include "replicant/rest.h"
#include "tasks/expert.h"
#include "tasks/view.h"

#define HAND_SPEED 0.9f
#define HOMING_SPEED 0.5f

// The route waits for a wrist that is this far behind, for this many seconds at most.
#define LAG 0.06f
#define LONGEST_WAIT 0.6f

// A hand closes this near to its thing, and opens with its load this near to its spot.
#define GRASPING_GAP 0.06f
#define PLACING_GAP 0.012f
#define HOMING_TIME 1.0f
#define LANDING_TIME 0.35f

// The plan's hand is turned as this one cannot be, so it need only come this near.
#define SHORTFALL 0.08f

static void enter(rw_coach *coach, rw_coach_stage stage) {
    coach->stage = stage;
    coach->time = coach->along = coach->waited = 0.0f;
}

// The middle of the underside of a hand's load, in the world.
static rw_vec3 underside(const rw_replicant *replicant, int side) {
    const rw_body *load = replicant->grips[side].load;
    rw_bounds bounds = rw_body_bounds_now(load);
    return rw_point_at(rw_point_of(rw_bounds_centre(bounds)), bounds.low.z);
}

static bool choose_delivery(rw_coach *coach, const rw_replicant *replicant, const rw_body *target,
                            rw_choice *choice) {
    rw_spots spots;
    (target->motion == RW_MOTION_DYNAMIC ? rw_find_spots_in : rw_find_spots_on)(
        replicant, coach->side, target, &spots);
    if (spots.count > 0) {
        *choice = rw_choose_delivery(replicant, coach->side, &spots);
        rw_bounds load = rw_load_bounds(replicant, coach->side, choice->goal.rotation);
        coach->spot = rw_add(rw_transform(replicant->base, choice->goal.position),
                             rw_point_at(rw_point_of(rw_bounds_centre(load)), load.low.z));
        coach->spot = rw_sub(coach->spot, rw_collider_pose(target->collider).position);
    }
    return spots.count > 0;
}

bool rw_coach_reach(rw_coach *coach, const rw_replicant *replicant, const rw_body *target) {
    rw_choice choice = {.shortfall = INFINITY};
    if (coach->intent.kind == RW_INTEND_TAKING) {
        choice = rw_choose_approach(replicant, coach->side, target->collider, false);
    } else if (replicant->grips[coach->side].load == NULL ||
               !choose_delivery(coach, replicant, target, &choice)) {
        return false;
    }
    if (!(choice.shortfall < SHORTFALL)) {
        return false;
    }
    if (choice.route.count < 2) {
        rw_plan_route(replicant, coach->side, choice.goal, true, &choice.route);
    }
    coach->route = choice.route;
    enter(coach, RW_COACH_REACHING);
    return true;
}

void rw_coach_draw_back(rw_coach *coach, const rw_replicant *replicant) {
    int side = coach->side;
    rw_pose home = {rw_ready_wrist(replicant, side), rw_wrist(replicant, side).rotation};
    if (replicant->grips[side].load != NULL) {
        rw_posture trunk;
        rw_expected_trunk(replicant, side, &home.position, &trunk);
        rw_pose homes[RW_CARRYING_POSES + 3];
        for (int i = 0; i < RW_COUNT_OF(homes); i++) {
            homes[i] = home;
            homes[i].position = i < 3 ? rw_add(home.position, rw_v3(0, 0, 0.1f * (float)i))
                                      : rw_carrying_pose(replicant, &trunk, side, i - 3).position;
        }
        home = rw_choose_goal(replicant, side, homes, RW_COUNT_OF(homes), RW_AMPLE_CLEARANCE).goal;
        coach->has_home[side] = true;
        coach->homes[side] = home.position;
    }
    rw_plan_route(replicant, side, home, false, &coach->route);
    enter(coach, RW_COACH_RETURNING);
}

// Returns whether it has come to the end.
static bool follow(rw_coach *coach, rw_vec3 wrist, float seconds, rw_vec3 *target) {
    const rw_route *route = &coach->route;
    rw_pose end = route->points[route->count - 1].wrist;
    bool lags = rw_distance(wrist, rw_along_route(route, end, coach->along).wrist.position) > LAG;
    coach->waited = lags ? coach->waited + seconds : 0.0f;
    bool goes_on = !lags || coach->waited > LONGEST_WAIT,
         has_ended = goes_on && coach->along == 1.0f;
    if (goes_on) {
        coach->along = rw_min(
            coach->along + HAND_SPEED * seconds / rw_max(rw_route_length(route), 0.01f), 1.0f);
    }
    *target = rw_along_route(route, end, coach->along).wrist.position;
    return has_ended;
}

// How the hand must still move, in the world.
static rw_vec3 miss_of(const rw_coach *coach, const rw_replicant *replicant,
                       const rw_body *target) {
    if (coach->intent.kind == RW_INTEND_PUTTING) {
        rw_vec3 spot = rw_add(coach->spot, rw_collider_pose(target->collider).position);
        return rw_sub(spot, underside(replicant, coach->side));
    }
    rw_shape palm = rw_palm_of(replicant, coach->side);
    rw_gap gap = {.point = rw_collider_centre_of_mass(target->collider)};
    rw_collider_gap(target->collider, &palm, INFINITY, &gap);
    return rw_sub(gap.point, palm.pose.position);
}

static void home_in(rw_coach *coach, const rw_replicant *replicant, const rw_body *target,
                    float seconds, rw_vec3 *wrist) {
    bool takes = coach->intent.kind == RW_INTEND_TAKING, is_late = coach->time > HOMING_TIME;
    rw_vec3 miss = miss_of(coach, replicant, target);
    float gap = rw_length(miss), slack = is_late ? 2.4f : 1.0f;
    // A load that is over its spot may fall the rest of the way.
    bool is_over = !takes && is_late && rw_length(rw_horizontal(miss)) < 0.06f && gap < 0.2f;
    if (gap < slack * (takes ? GRASPING_GAP : PLACING_GAP) || is_over) {
        enter(coach, RW_COACH_HANDLING);
    } else if (is_late) {
        rw_coach_draw_back(coach, replicant);
    } else {
        float stride = rw_min(HOMING_SPEED * seconds, takes ? gap - 0.7f * GRASPING_GAP : gap);
        *wrist =
            rw_add(*wrist, rw_unrotate(replicant->base.rotation, rw_limit_length(miss, stride)));
    }
}

bool rw_coach_handle(rw_coach *coach, const rw_replicant *replicant, const rw_body *target,
                     float seconds, rw_control *control) {
    int side = coach->side;
    rw_vec3 wrist = rw_wrist(replicant, side).position;
    rw_vec3 *aim = &control->limb_targets[rw_hand_limb(side)].position;
    bool takes = coach->intent.kind == RW_INTEND_TAKING;
    *aim = wrist;
    coach->time += seconds;
    if (coach->stage == RW_COACH_REACHING && follow(coach, wrist, seconds, aim)) {
        enter(coach, RW_COACH_HOMING);
        *aim = wrist;
    }
    if (coach->stage == RW_COACH_HOMING && target != NULL &&
        (takes || replicant->grips[side].load != NULL)) {
        home_in(coach, replicant, target, seconds, aim);
    } else if (coach->stage == RW_COACH_HOMING ||
               (coach->stage == RW_COACH_HANDLING && coach->time > (takes ? 0.0f : LANDING_TIME))) {
        rw_coach_draw_back(coach, replicant);
    }
    if (coach->stage == RW_COACH_HANDLING) {
        // A load that is let go by a moving hand is thrown.
        control->grip_closed[side] = takes || coach->time == 0.0f;
    }
    return coach->stage == RW_COACH_RETURNING && follow(coach, wrist, seconds, aim);
}
