#include "actions/motion.h"

#include "actions/target.h"
#include "ik/smoothing.h"
#include "replicant/arms.h"
#include "replicant/goals.h"
#include "replicant/rest.h"
#include "replicant/stance.h"

// A hand has arrived within this of its goal, and within this of its rest, which may be swinging.
#define ARRIVED 0.001f
#define RESTED 0.02f

// Seconds past its duration that a hand may get no nearer before the motion ends.
#define STALL_TIME 0.2f

// The clock waits for a hand that is this far behind, in metres or radians, for this long at most.
#define LAG 0.02f
#define TURN_LAG 0.15f
#define LONGEST_DELAY 3.0f

// An eased motion's top speed is 1.5 times its mean, and the trunk joins in only part of the way.
#define TRUNK_ALLOWANCE 1.8f

// The most that a hand averages on its way round something, in metres a second.
#define DETOUR_SPEED 1.8f

static rw_vec3 origin_of(const rw_driver *driver, rw_id id) {
    const rw_collider *collider = id != 0 ? rw_find_collider(driver, id) : NULL;
    return collider != NULL ? rw_collider_pose(collider).position : (rw_vec3){0};
}

rw_anchor rw_anchor_to(const rw_driver *driver, rw_id id, rw_pose wrist) {
    wrist = rw_compose(driver->replicant->base, wrist);
    wrist.position = rw_sub(wrist.position, origin_of(driver, id));
    return (rw_anchor){RW_ANCHOR_WORLD, id, wrist};
}

rw_pose rw_anchor_pose(const rw_driver *driver, int side, const rw_anchor *anchor) {
    const rw_replicant *replicant = driver->replicant;
    rw_posture trunk;
    rw_pose wrist = anchor->pose;
    if (anchor->kind == RW_ANCHOR_REST) {
        rw_expected_trunk(replicant, side, NULL, &trunk);
        return rw_hand_rest(replicant, &trunk, side);
    }
    if (anchor->kind == RW_ANCHOR_WORLD) {
        wrist.position = rw_add(wrist.position, origin_of(driver, anchor->id));
        wrist = rw_relative(replicant->base, wrist);
    }
    if (rw_rotation_is_given(wrist.rotation)) {
        return rw_pose_normalize(wrist);
    }
    rw_expected_trunk(replicant, side, &wrist.position, &trunk);
    return rw_make_pose(wrist.position,
                        rw_hand_free_rotation(replicant, &trunk, side, wrist.position));
}

rw_arm_motion rw_motion_lasting(float duration) {
    return (rw_arm_motion){.duration = duration, .progress = rw_progress_start()};
}

void rw_motion_follow(const rw_driver *driver, rw_arm_motion *motion, int side, rw_anchor goal,
                      const rw_route *route) {
    const rw_replicant *replicant = driver->replicant;
    motion->sides |= 1 << side;
    motion->goals[side] = goal;
    motion->routes[side] = *route;
    rw_posture trunk;
    rw_stance last =
        rw_expected_trunk(replicant, side, &route->points[route->count - 1].wrist.position, &trunk);
    motion->duration =
        rw_max(motion->duration, TRUNK_ALLOWANCE * rw_stance_time(replicant->poise.stance, last));
    if (route->count > 2) {
        motion->duration = rw_max(motion->duration, rw_route_length(route) / DETOUR_SPEED);
    }
}

void rw_motion_go(const rw_driver *driver, rw_arm_motion *motion, int side, rw_anchor goal,
                  bool straight) {
    rw_route route = {0};
    rw_plan_route(driver->replicant, side, rw_anchor_pose(driver, side, &goal), straight, &route);
    rw_motion_follow(driver, motion, side, goal, &route);
}

void rw_motion_go_home(const rw_driver *driver, rw_arm_motion *motion, int side) {
    const rw_replicant *replicant = driver->replicant;
    rw_anchor rest = {.kind = RW_ANCHOR_REST};
    if (replicant->grips[side].load != NULL) {
        rw_posture trunk;
        rw_expected_trunk(replicant, side, NULL, &trunk);
        rw_pose goals[RW_CARRYING_POSES] = {rw_hand_rest(replicant, &trunk, side)};
        for (int way = 1; way < RW_CARRYING_POSES; way++) {
            goals[way] = rw_carrying_pose(replicant, &trunk, side, way);
        }
        rw_choice choice =
            rw_choose_goal(replicant, side, goals, RW_CARRYING_POSES, RW_AMPLE_CLEARANCE);
        if (choice.crowding == 0.0f) {
            rw_anchor_kind kind =
                choice.index < RW_NARROW_CARRYING_POSES ? RW_ANCHOR_CARRY : RW_ANCHOR_OWN;
            rw_anchor goal = choice.index == 0 ? rest : (rw_anchor){kind, 0, choice.goal};
            rw_motion_follow(driver, motion, side, goal, &choice.route);
            return;
        }
    }
    rw_motion_go(driver, motion, side, rest, false);
}

// An elbow that is released goes back only slowly, so it is guided for the whole of such a route.
static bool swivels(const rw_route *route) {
    bool any = false;
    for (int i = 0; i < route->count; i++) {
        any = any || route->points[i].swivel != 0.0f;
    }
    return any;
}

static void set_arm(rw_driver *driver, int side, rw_waypoint point, bool guided) {
    const rw_replicant *replicant = driver->replicant;
    rw_control *control = replicant->control;
    int hand = rw_hand_limb(side), elbow = rw_elbow_limb(side);
    bool lifted = guided || fabsf(point.swivel) > 1e-3f;
    point.wrist.position = rw_limit_length(point.wrist.position, 100.0f);
    driver->ledger.carrying &= ~(1U << hand);
    control->limb_modes[hand] = RW_LIMB_TARGET;
    control->limb_targets[hand] = point.wrist;
    control->limb_modes[elbow] = lifted ? RW_LIMB_TARGET : RW_LIMB_REST;
    driver->ledger.lifted_elbows =
        (driver->ledger.lifted_elbows & ~(1U << elbow)) | (unsigned)lifted << elbow;
    if (lifted) {
        control->limb_targets[elbow] = rw_make_pose(
            rw_swivelled_elbow(replicant, &replicant->posture, side, point), (rw_quat){0});
    }
}

static bool is_apart(rw_pose a, rw_pose b, float distance, float angle) {
    return rw_distance(a.position, b.position) > distance ||
           rw_length(rw_rotation_vector(a.rotation, b.rotation)) > angle;
}

// A target that ran ahead of the body would take the hand across the corners of its route.
static bool is_catching_up(const rw_replicant *replicant, const rw_arm_motion *motion) {
    bool behind = replicant->poise.stance_lags;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_pose wrist = rw_wrist(replicant, side);
        behind = behind || (rw_has_side(motion->sides, side) &&
                            is_apart(wrist, motion->wrists[side], 0.002f, 0.002f) &&
                            is_apart(wrist, replicant->command.limb_targets[rw_hand_limb(side)],
                                     LAG, TURN_LAG));
    }
    return behind && motion->clock > 0.0f && motion->delay < LONGEST_DELAY;
}

static bool is_time_up(const rw_arm_motion *motion) {
    return motion->clock + 1e-5f >= motion->duration;
}

void rw_motion_drive(rw_driver *driver, rw_arm_motion *motion) {
    const rw_replicant *replicant = driver->replicant;
    *(is_catching_up(replicant, motion) ? &motion->delay : &motion->clock) += replicant->scene->dt;
    float fraction = is_time_up(motion) ? 1.0f : rw_ease(motion->clock, 0.0f, motion->duration);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (rw_has_side(motion->sides, side)) {
            rw_pose goal = rw_anchor_pose(driver, side, &motion->goals[side]);
            const rw_route *route = &motion->routes[side];
            set_arm(driver, side, rw_along_route(route, goal, fraction),
                    fraction < 1.0f && swivels(route));
            motion->wrists[side] = rw_wrist(replicant, side);
        }
    }
}

bool rw_motion_is_over(const rw_driver *driver, rw_arm_motion *motion, float *miss) {
    const rw_replicant *replicant = driver->replicant;
    if (!is_time_up(motion) || is_catching_up(replicant, motion)) {
        return false;
    }
    bool arrived = true;
    *miss = 0.0f;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (rw_has_side(motion->sides, side)) {
            const rw_anchor *goal = &motion->goals[side];
            float left = rw_distance(rw_anchor_pose(driver, side, goal).position,
                                     rw_wrist(replicant, side).position);
            arrived = arrived && left <= (goal->kind == RW_ANCHOR_REST ? RESTED : ARRIVED);
            *miss = rw_max(*miss, left);
        }
    }
    return arrived ||
           rw_progress_update(&motion->progress, *miss, 0.002f, replicant->scene->dt) >= STALL_TIME;
}

void rw_motion_halt(rw_driver *driver, const rw_arm_motion *motion) {
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (rw_has_side(motion->sides, side) && motion->clock > 0.0f) {
            set_arm(driver, side, rw_present_waypoint(driver->replicant, side), false);
        }
    }
}

void rw_motion_rest(rw_driver *driver, const rw_arm_motion *motion) {
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (rw_has_side(motion->sides, side) && motion->goals[side].kind == RW_ANCHOR_REST) {
            driver->replicant->control->limb_modes[rw_hand_limb(side)] = RW_LIMB_REST;
            driver->replicant->control->limb_modes[rw_elbow_limb(side)] = RW_LIMB_REST;
            driver->ledger.lifted_elbows &= ~rw_arm_channels(side);
        } else if (rw_has_side(motion->sides, side) &&
                   motion->goals[side].kind == RW_ANCHOR_CARRY) {
            driver->ledger.carrying |= 1U << rw_hand_limb(side);
        }
    }
}
