// reach_for and reset_arm. Poses here are in the replicant's frame.
#include "actions/controllers.h"
#include "actions/rules.h"
#include "actions/target.h"
#include "base/check.h"
#include "base/memory.h"
#include "ik/two_bone.h"
#include "replicant/limbs.h"
#include "replicant/stops.h"
#include "replicant/touch.h"

// The hand stops this far short of a body, and keeps this clear of what is around it.
#define CLEARANCE 0.015f

// Seconds past its duration that a hand may get no nearer before the action ends.
#define STALL_TIME 0.2f

// How near its rest a hand must come, in metres.
#define RESTED_AT 0.05f

#define ROUTE_SAMPLES 24

static bool check(const rw_action_def *def, rw_error *error) {
    return rw_check_range(def->duration, 0.0f, 600.0f, "duration", "s", error) &&
           (def->kind == RW_RESET_ARM ||
            (rw_check_range(def->arrived_at, 1e-4f, 10.0f, "arrived_at", "m", error) &&
             rw_check_range(def->max_distance, 1e-4f, 1e6f, "max_distance", "m", error)));
}

static rw_pose wrist_of(const rw_replicant *replicant, int side) {
    return replicant->effectors[rw_hand_limb(side)].pose;
}

static rw_vec3 shoulder_of(const rw_replicant *replicant, int side) {
    return replicant->posture.bones[rw_bone_of(side, RW_UPPER_ARM)].position;
}

// The wrist pose that points the fingers at the body's nearest point and stops just short of it.
static rw_pose goal_at_body(const rw_driver *driver, const rw_action_def *def) {
    const rw_replicant *replicant = driver->replicant;
    const rw_shape *hand = &replicant->physique.shapes[rw_part_of(def->side, RW_HAND)];
    rw_shape shoulder =
        rw_sphere(rw_transform(replicant->base, shoulder_of(replicant, def->side)), 0.0f);
    rw_gap nearest = {.point = rw_target_point(driver, def)};
    rw_collider_gap(rw_find_collider(driver, def->id), &shoulder, INFINITY, &nearest);
    // Coming from below would put the wrist through the shelf that the body stands on.
    rw_vec3 approach = rw_sub(nearest.point, shoulder.pose.position);
    approach.z = rw_min(approach.z, 0.0f);
    approach = rw_normalize_or(approach, rw_unit_axis(2));
    float length = rw_length(hand->pose.position) + hand->half.z;
    rw_vec3 wrist = rw_add_scaled(nearest.point, approach, -(length + CLEARANCE));
    const rw_body *body = rw_scene_find(replicant->scene, def->id);
    if (body != NULL && body->motion == RW_MOTION_DYNAMIC) {
        float bottom = rw_body_bounds(body, rw_collider_pose(body->collider)).low.z;
        float fingertips = wrist.z + approach.z * (length - hand->half.x) - hand->half.x;
        wrist.z += rw_max(bottom + CLEARANCE - fingertips, 0.0f);
    }
    wrist = rw_untransform(replicant->base, wrist);
    rw_quat natural = rw_hand_free_rotation(replicant, def->side, wrist);
    if (replicant->grips[def->side].load != NULL) {
        return rw_make_pose(wrist, natural);
    }
    rw_vec3 fingers = rw_rotate(natural, rw_v3(0, rw_side_sign(def->side), 0));
    rw_quat aim = rw_quat_between(fingers, rw_unrotate(replicant->base.rotation, approach));
    return rw_make_pose(wrist, rw_quat_multiply(aim, natural));
}

static rw_pose goal_of(const rw_driver *driver, const rw_action_def *def) {
    const rw_replicant *replicant = driver->replicant;
    if (def->kind == RW_RESET_ARM) {
        return rw_hand_rest(replicant, def->side);
    }
    if (def->has_id) {
        return goal_at_body(driver, def);
    }
    rw_vec3 wrist = rw_untransform(replicant->base, rw_target_point(driver, def));
    return rw_make_pose(wrist, rw_hand_free_rotation(replicant, def->side, wrist));
}

// A straight line; or with a lift, up, across and down. The hand turns only on the way across.
static rw_pose along_route(const rw_reach *reach, rw_pose goal, float fraction) {
    rw_vec3 start = reach->start.position;
    rw_vec3 corners[4] = {start, start, goal.position, goal.position};
    if (reach->lift > 0.0f) {
        // The lower end may be beside or under something, so that is the one drawn inwards.
        rw_vec3 *lower = &corners[start.z < goal.position.z ? 1 : 2];
        *lower = rw_lerp(*lower, reach->waypoint, reach->inward);
        corners[1].z = corners[2].z = rw_max(start.z, goal.position.z) + reach->lift;
    }
    float legs[3], ahead = 0.0f;
    for (int leg = 0; leg < 3; leg++) {
        legs[leg] = rw_distance(corners[leg], corners[leg + 1]);
        ahead += fraction * legs[leg];
    }
    for (int leg = 0; leg < 3; ahead -= legs[leg++]) {
        if (ahead < legs[leg]) {
            float part = ahead / legs[leg], turned = leg == 0 ? 0.0f : leg == 1 ? part : 1.0f;
            return rw_make_pose(rw_lerp(corners[leg], corners[leg + 1], part),
                                rw_quat_blend(reach->start.rotation, goal.rotation, turned));
        }
    }
    return goal;
}

typedef struct route_trial {
    const rw_action *action;
    bool blocked;
} route_trial;

static void note_blockage(void *context, const rw_contact *contact) {
    route_trial *trial = context;
    const rw_action *action = trial->action;
    const rw_old_contact *old = rw_find_old_contact(action, contact->other.id);
    bool is_target = action->def.has_id && contact->other.id == action->def.id;
    float least = is_target     ? 0.0f
                  : old != NULL ? old->distance - 0.001f
                                : 2.0f * RW_TOUCH_DISTANCE;
    trial->blocked = trial->blocked || contact->gap.distance < least;
}

static bool is_route_clear(const rw_replicant *replicant, const rw_action *action, rw_pose goal) {
    const rw_physique *physique = &replicant->physique;
    const unsigned layers = RW_LAYERS_BODIES | RW_LAYER_BASE;
    int side = action->def.side;
    route_trial trial = {action, false};
    for (int sample = 1; sample < ROUTE_SAMPLES && !trial.blocked; sample++) {
        rw_pose wrist = along_route(&action->reach, goal, (float)sample / ROUTE_SAMPLES), arm[3];
        rw_two_bone_arm(&physique->skeleton, &replicant->posture, side, wrist, arm);
        rw_shape shapes[3];
        for (int bone = 0; bone < 3; bone++) {
            shapes[bone] = rw_shape_placed(rw_compose(replicant->base, arm[bone]),
                                           physique->shapes[rw_part_of(side, RW_UPPER_ARM + bone)]);
        }
        rw_physics_contacts(replicant->scene->physics, shapes, 3, CLEARANCE,
                            rw_filter_for(layers, replicant->id), note_blockage, &trial);
        rw_load_contacts(replicant, side, rw_compose(replicant->base, arm[2]), CLEARANCE, layers,
                         note_blockage, &trial);
    }
    return !trial.blocked;
}

// A straight line from the side to a table top passes through the table's edge. Take the lowest
// route that is clear; if none is, go straight and let the collision rules decide.
static void choose_route(const rw_replicant *replicant, rw_action *action, rw_pose goal) {
    static const float lifts[] = {0.0f, 0.02f, 0.08f, 0.16f, 0.28f};
    rw_reach *reach = &action->reach;
    rw_vec3 shoulder = shoulder_of(replicant, action->def.side);
    reach->waypoint =
        rw_v3(shoulder.x + 0.22f * replicant->physique.scale, 0.5f * shoulder.y, 0.0f);
    for (int i = 0; i < 2 * RW_COUNT_OF(lifts); i++) {
        reach->lift = lifts[i / 2];
        reach->inward = (float)(i % 2);
        if (is_route_clear(replicant, action, goal)) {
            return;
        }
    }
    reach->lift = 0.0f;
}

static bool is_same_motion(const rw_action_def *a, const rw_action_def *b) {
    return a->kind == b->kind && a->has_id == b->has_id && a->relative == b->relative &&
           (a->has_id ? a->id == b->id : rw_distance(a->position, b->position) < 0.01f);
}

static void refuse_if_out_of_reach(const rw_replicant *replicant, rw_action *action, rw_vec3 goal) {
    const rw_action_def *def = &action->def;
    float arm = rw_limb_length(&replicant->physique.skeleton, rw_bone_of(def->side, RW_UPPER_ARM));
    float beyond = rw_distance(goal, shoulder_of(replicant, def->side)) - arm;
    float from_hand = rw_distance(goal, wrist_of(replicant, def->side).position);
    if (beyond > def->arrived_at) {
        rw_action_fail(action, RW_CANNOT_REACH, "the target is %.2f m beyond the arm's reach",
                       beyond);
    } else if (from_hand > def->max_distance) {
        rw_action_fail(action, RW_CANNOT_REACH,
                       "the target is %.2f m from the hand, and max_distance is %g m", from_hand,
                       def->max_distance);
    }
}

static void start(const rw_driver *driver, rw_action *action, const rw_action *previous) {
    const rw_replicant *replicant = driver->replicant;
    const rw_action_def *def = &action->def;
    rw_pose goal = goal_of(driver, def);
    action->reach =
        (rw_reach){.start = wrist_of(replicant, def->side), .progress = rw_progress_start()};
    if (previous != NULL && is_same_motion(def, &previous->def)) {
        rw_refuse_repeat(driver, action, previous);
    } else if (def->kind == RW_REACH_FOR) {
        refuse_if_out_of_reach(replicant, action, goal.position);
    }
    // A reach for a position is taken at its word, and goes straight there.
    if (rw_action_is_running(action) && (def->has_id || def->kind == RW_RESET_ARM)) {
        choose_route(replicant, action, goal);
    }
}

static void set_target(const rw_replicant *replicant, int side, rw_pose wrist) {
    wrist.position =
        rw_two_bone_reach(&replicant->physique.skeleton, &replicant->posture, side, wrist.position);
    replicant->control->limb_modes[rw_hand_limb(side)] = RW_LIMB_TARGET;
    replicant->control->limb_targets[rw_hand_limb(side)] = wrist;
}

static float time_fraction(const rw_driver *driver, const rw_action *action, int steps) {
    float elapsed = (float)steps * driver->replicant->scene->dt;
    return elapsed + 1e-6f < action->def.duration ? elapsed / action->def.duration : 1.0f;
}

static void before_step(const rw_driver *driver, rw_action *action) {
    float time = time_fraction(driver, action, action->steps + 1);
    float eased = time * time * (3.0f - 2.0f * time);
    set_target(driver->replicant, action->def.side,
               along_route(&action->reach, goal_of(driver, &action->def), eased));
}

static void after_step(const rw_driver *driver, rw_action *action) {
    const rw_replicant *replicant = driver->replicant;
    const rw_action_def *def = &action->def;
    if (rw_end_on_collision(driver, action, def->has_id ? def->id : 0) ||
        time_fraction(driver, action, action->steps) < 1.0f) {
        return;
    }
    float left =
        rw_distance(goal_of(driver, def).position, wrist_of(replicant, def->side).position);
    float waited = rw_progress_update(&action->reach.progress, left, 0.002f, replicant->scene->dt);
    bool resetting = def->kind == RW_RESET_ARM;
    if (left > (resetting ? RESTED_AT : 0.001f) && waited < STALL_TIME) {
        return;
    }
    if (left <= (resetting ? RESTED_AT : def->arrived_at)) {
        rw_action_succeed(action);
    } else {
        rw_action_fail(action, RW_FAILED_TO_REACH, "the hand stopped %.2f m short", left);
    }
}

static void finish(const rw_driver *driver, const rw_action *action) {
    const rw_replicant *replicant = driver->replicant;
    int side = action->def.side;
    bool succeeded = action->outcome.status == RW_SUCCESS;
    if (action->def.kind == RW_RESET_ARM && (succeeded || action->incidental)) {
        replicant->control->limb_modes[rw_hand_limb(side)] = RW_LIMB_REST;
    } else if (!succeeded && action->steps > 0) {
        set_target(replicant, side, wrist_of(replicant, side));
    }
}

const rw_controller rw_reach_controller = {check, start, before_step, after_step, finish};
