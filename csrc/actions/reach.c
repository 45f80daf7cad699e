// reach_for and reset_arm. Poses here are in the replicant's frame.
#include "actions/approach.h"
#include "actions/controllers.h"
#include "actions/errand.h"
#include "actions/target.h"
#include "base/check.h"

// How near its rest, or the end of a plan's first stage, a hand must come, in metres.
#define NEAR_ENOUGH 0.05f

// Two hands that are sent to one point stop this far to each side of it, at the reference height.
#define HALF_APART 0.037f

static bool check(const rw_driver *driver, const rw_action_def *def, rw_error *error) {
    if (def->plan < 0 || def->plan >= RW_PLAN_COUNT) {
        return RW_FAIL(error, RW_ERROR_INVALID, "there is no plan %d", def->plan);
    }
    if (def->offhand_follows && def->sides == RW_BOTH_SIDES) {
        return RW_FAIL(error, RW_ERROR_INVALID, "offhand_follows needs one arm, not both");
    }
    return rw_check_errand(driver, def, error) &&
           (def->kind == RW_RESET_ARM ||
            (rw_check_range(def->arrived_at, 1e-4f, 10.0f, "arrived_at", "m", error) &&
             rw_check_range(def->max_distance, 1e-4f, 1e6f, "max_distance", "m", error)));
}

static const rw_target *target_of(const rw_action_def *def, int side) {
    return def->sides == RW_BOTH_SIDES && side == RW_RIGHT ? &def->right_target : &def->target;
}

static bool shares_target(const rw_action_def *def) {
    return def->sides == RW_BOTH_SIDES && rw_is_same_target(&def->target, &def->right_target);
}

// The offhand moves too, if it follows.
static int32_t moving_sides(const rw_action_def *def) {
    return def->offhand_follows ? RW_BOTH_SIDES : def->sides;
}

static bool leads_with_load(const rw_replicant *replicant, const rw_action_def *def, int side) {
    return def->from_held && replicant->grips[side].load != NULL;
}

// From the wrist to the load's held point, in the hand's frame.
static rw_vec3 held_point(const rw_replicant *replicant, const rw_action_def *def, int side) {
    const rw_grip *grip = &replicant->grips[side];
    return rw_transform(grip->offset,
                        rw_body_point(grip->load, (rw_bounds_point)def->bounds_point));
}

// For a body, that is its point nearest to the load's.
static rw_pose target_pose(const rw_driver *driver, const rw_action_def *def, int side) {
    const rw_replicant *replicant = driver->replicant;
    const rw_target *target = target_of(def, side);
    if (!target->has_id) {
        return def->relative ? target->pose : rw_relative(replicant->base, target->pose);
    }
    rw_pose wrist = rw_compose(replicant->base, rw_wrist(replicant, side));
    rw_vec3 nearest =
        rw_target_point_near(driver, target, rw_transform(wrist, held_point(replicant, def, side)));
    return rw_make_pose(rw_untransform(replicant->base, nearest), (rw_quat){0});
}

// A reach for a position is taken at its word, and goes straight there.
static rw_anchor find_goal(const rw_driver *driver, const rw_action_def *def, int side,
                           rw_route *route) {
    const rw_replicant *replicant = driver->replicant;
    const rw_target *target = target_of(def, side);
    if (target->has_id && !leads_with_load(replicant, def, side)) {
        rw_choice choice = rw_choose_approach(replicant, side, rw_find_collider(driver, target->id),
                                              shares_target(def));
        *route = choice.route;
        return rw_anchor_to(driver, target->id, choice.goal);
    }
    rw_pose wrist = target_pose(driver, def, side);
    if (leads_with_load(replicant, def, side)) {
        wrist.rotation = rw_rotation_is_given(wrist.rotation) ? rw_quat_normalize(wrist.rotation)
                                                              : rw_wrist(replicant, side).rotation;
        wrist.position =
            rw_sub(wrist.position, rw_rotate(wrist.rotation, held_point(replicant, def, side)));
    } else if (shares_target(def)) {
        wrist.position.y += rw_side_sign(side) * HALF_APART * replicant->physique.scale;
    }
    rw_anchor goal = def->relative && !target->has_id
                         ? (rw_anchor){RW_ANCHOR_OWN, 0, wrist}
                         : rw_anchor_to(driver, target->has_id ? target->id : 0, wrist);
    rw_plan_route(replicant, side, rw_anchor_pose(driver, side, &goal), !target->has_id, route);
    return goal;
}

// The offhand takes the same route, as far from the leading hand as it is now.
static void add_offhand(const rw_driver *driver, rw_arm_motion *motion, int leader) {
    const rw_replicant *replicant = driver->replicant;
    rw_waypoint start = rw_present_waypoint(replicant, 1 - leader);
    rw_vec3 apart = rw_sub(start.wrist.position, rw_wrist(replicant, leader).position);
    rw_route route = motion->routes[leader];
    rw_pose last = start.wrist;
    for (int i = 0; i < route.count; i++) {
        last.position = rw_add(route.points[i].wrist.position, apart);
        route.points[i].wrist = last;
    }
    const rw_anchor *led = &motion->goals[leader];

    rw_motion_follow(driver, motion, 1 - leader,
                     led->kind == RW_ANCHOR_WORLD ? rw_anchor_to(driver, led->id, last)
                                                  : (rw_anchor){RW_ANCHOR_OWN, 0, last},
                     &route);
}

static float stage_duration(const rw_action_def *def) {
    return def->plan == RW_PLAN_VERTICAL_HORIZONTAL ? 0.5f * def->duration : def->duration;
}

static rw_arm_motion motion_to_targets(const rw_driver *driver, const rw_action_def *def) {
    rw_arm_motion motion = rw_motion_lasting(stage_duration(def));
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (rw_has_side(def->sides, side)) {
            rw_route route = {0};
            rw_anchor goal = find_goal(driver, def, side, &route);
            rw_motion_follow(driver, &motion, side, goal, &route);
        }
    }
    if (def->offhand_follows) {
        add_offhand(driver, &motion, def->sides - 1);
    }
    return motion;
}

static rw_arm_motion motion_to_rest(const rw_driver *driver, const rw_action_def *def) {
    rw_arm_motion motion = rw_motion_lasting(def->duration);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (rw_has_side(moving_sides(def), side)) {
            rw_motion_go_home(driver, &motion, side);
        }
    }
    return motion;
}

// Straight up or down to the heights at which `whole` ends.
static rw_arm_motion vertical_part(const rw_driver *driver, const rw_action_def *def,
                                   const rw_arm_motion *whole) {
    rw_arm_motion motion = rw_motion_lasting(stage_duration(def));
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (rw_has_side(whole->sides, side)) {
            rw_pose wrist = {.position = rw_wrist(driver->replicant, side).position};
            wrist.position.z = rw_anchor_pose(driver, side, &whole->goals[side]).position.z;
            rw_motion_go(driver, &motion, side, (rw_anchor){RW_ANCHOR_OWN, 0, wrist}, true);
        }
    }
    return motion;
}

static bool require_goal(const rw_driver *driver, rw_action *action, int side) {
    const rw_replicant *replicant = driver->replicant;
    const rw_action_def *def = &action->def;
    rw_vec3 goal = rw_anchor_pose(driver, side, &action->errand.motion.goals[side]).position;
    float from_hand = rw_distance(goal, rw_wrist(replicant, side).position);
    char label[RW_LABEL_SIZE];
    const char *what = rw_has_side(def->sides, side)
                           ? rw_target_label(driver, target_of(def, side), label)
                           : "the offhand's place";
    if (rw_require_usable_arm(replicant, action, side) &&
        rw_require_reach(replicant, action, side, goal, def->arrived_at, what) &&
        from_hand > def->max_distance) {
        rw_action_fail(action, RW_CANNOT_REACH,
                       "%s is %.2f m from the hand, and max_distance is %g m", what, from_hand,
                       def->max_distance);
    }
    return rw_action_is_running(action);
}

static void start(const rw_driver *driver, rw_action *action, const rw_action *previous) {
    const rw_action_def *def = &action->def;
    rw_errand *errand = &action->errand;
    bool resets = def->kind == RW_RESET_ARM;
    if (!rw_require_new_motion(driver, action, previous)) {
        return;
    }
    errand->stage = resets ? RW_STAGE_RETURN : def->plan ? RW_STAGE_PREPARE : RW_STAGE_GO;
    errand->motion = resets ? motion_to_rest(driver, def) : motion_to_targets(driver, def);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (rw_has_side(moving_sides(def), side) &&
            (resets || require_goal(driver, action, side))) {
            action->channels |= rw_arm_channels(side);
            action->ignored[side] = target_of(def, side)->has_id ? target_of(def, side)->id : 0;
        }
    }
    if (errand->stage == RW_STAGE_PREPARE) {
        errand->motion = def->plan == RW_PLAN_RESET ? motion_to_rest(driver, def)
                                                    : vertical_part(driver, def, &errand->motion);
    }
}

static void before_step(rw_driver *driver, rw_action *action) {
    rw_motion_drive(driver, &action->errand.motion);
}

static void after_step(rw_driver *driver, rw_action *action) {
    rw_errand *errand = &action->errand;
    if (!rw_has_arrived(driver, action,
                        errand->stage == RW_STAGE_GO ? action->def.arrived_at : NEAR_ENOUGH)) {
        return;
    }
    if (errand->stage == RW_STAGE_PREPARE) {
        rw_begin_stage(driver, action, RW_STAGE_GO);
        errand->motion = motion_to_targets(driver, &action->def);
    } else {
        rw_action_succeed(action);
    }
}

static void finish(rw_driver *driver, const rw_action *action) {
    bool succeeded = action->outcome.status == RW_SUCCESS;
    if (action->def.kind == RW_RESET_ARM && (succeeded || action->incidental)) {
        rw_motion_rest(driver, &action->errand.motion);
    } else if (!succeeded) {
        rw_motion_halt(driver, &action->errand.motion);
    }
}

const rw_controller rw_reach_controller = {check, start, before_step, after_step, finish};
