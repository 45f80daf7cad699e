#include "actions/destination.h"

#include "actions/approach.h"
#include "actions/pick_up.h"
#include "actions/target.h"
#include "nav/terrain.h"
#include "replicant/stance.h"
#include "replicant/stops.h"
#include "replicant/travel.h"
#include "scene/joints.h"

// A replicant that is moving further off than this will be somewhere else by then.
#define CROWD_RANGE 3.0f

// At the reference height: no hand gets further than this from the base, and the fingers go this
// far beyond the wrist.
#define LONGEST_REACH 1.25f
#define FINGERS 0.1f

// Another replicant reaches out too.
#define MET_HALF_WAY 0.3f

// From less deep in a body than this, a route leads out like any other.
#define ENGULFED 0.05f

// Of `arrived_at`, this is kept back for the error in following.
#define TRACKING_ERROR 0.02f

static void note_engulfing(void *id, const rw_contact *contact) {
    *(rw_id *)id = contact->gap.distance < -ENGULFED ? contact->other.id : *(rw_id *)id;
}

// A walker that is not solid may have been put in the middle of some furniture.
static rw_id engulfing_body(const rw_replicant *replicant) {
    rw_id id = 0;
    if ((rw_hull_layers(replicant) & RW_LAYER_KINEMATIC) == 0) {
        rw_hull_contacts(replicant, replicant->base, 0.0f, RW_LAYER_KINEMATIC, note_engulfing, &id);
    }
    return id;
}

bool rw_is_hand_free(const rw_driver *driver, int side) {
    for (int slot = 0; slot < RW_ACTION_SLOTS && !driver->is_idle; slot++) {
        const rw_action *action = &driver->actions[slot];
        if (rw_action_is_running(action) && !action->incidental &&
            !rw_is_journey(action->def.kind) &&
            (action->channels & (rw_arm_channels(side) | rw_grip_channel(side))) != 0) {
            return false;
        }
    }
    return rw_can_use_arm(driver->replicant, side) && driver->replicant->grips[side].load == NULL;
}

rw_traveller rw_traveller_for(const rw_driver *driver, bool resets_arms) {
    const rw_replicant *replicant = driver->replicant;
    rw_traveller traveller = rw_traveller_of(replicant);
    traveller.escaping = engulfing_body(replicant);
    traveller.excluded = driver->rules.excluded;
    traveller.excluded_count = driver->rules.excluded_count;
    traveller.doors = RW_DOORS_OPENED;
    traveller.has_full_hands =
        !rw_is_hand_free(driver, RW_LEFT) && !rw_is_hand_free(driver, RW_RIGHT);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        bool is_out = replicant->control->limb_modes[rw_hand_limb(side)] != RW_LIMB_REST;
        bool stays = !resets_arms || (rw_driver_busy(driver) & rw_arm_channels(side)) != 0;
        if (replicant->grips[side].load != NULL || (is_out && stays)) {
            rw_traveller_add_arm(&traveller, side);
        }
    }
    return traveller;
}

void rw_heed_crowd(rw_traveller *traveller, const rw_driver *driver) {
    traveller->crowd = driver->crowd;
    traveller->crowd_range = CROWD_RANGE;
}

// Its bounds, along its own axes if it stands upright.
static rw_outline outline_of_thing(const rw_collider *collider) {
    rw_pose pose = rw_collider_pose(collider);
    float heading = rw_quat_heading(pose.rotation);
    rw_pose frame = {rw_horizontal(pose.position), rw_quat_from_heading(heading)};
    rw_bounds bounds = rw_bounds_empty();
    int count = 0;
    const rw_shape *shapes = rw_collider_shapes(collider, &count);
    for (int i = 0; i < count; i++) {
        rw_shape shape = shapes[i];
        shape.pose = rw_relative(frame, shape.pose);
        bounds = rw_bounds_union(bounds, rw_shape_bounds(&shape));
    }
    rw_outline outline = rw_outline_of_bounds(
        count > 0 ? bounds : rw_bounds_around(rw_v3(0, 0, pose.position.z), (rw_vec3){0}));
    outline.axis = rw_direction_of(heading);
    outline.centre = rw_point_from(rw_point_of(pose.position), outline.axis, outline.centre);
    return outline;
}

rw_goal rw_goal_at(const rw_driver *driver, const rw_target *target) {
    if (!target->has_id) {
        return (rw_goal){RW_GOAL_POINT, .outline = rw_outline_of_bounds(
                                            rw_bounds_around(target->pose.position, (rw_vec3){0}))};
    }
    return (rw_goal){RW_GOAL_THING, outline_of_thing(rw_find_collider(driver, target->id)),
                     .id = target->id};
}

// A copy of the replicant, to be put wherever the search wants to stop.
typedef struct stand_in {
    rw_driver driver;
    rw_replicant replicant;
    const rw_action_def *def;
    const rw_target *target;
} stand_in;

// With the very test that pick_up will make.
static bool can_pick_up(const rw_replicant *replicant, int side, const rw_body *body) {
    rw_choice choice = rw_choose_approach(replicant, side, body->collider, false);
    return choice.crowding == 0.0f &&
           rw_plan_route(replicant, side, choice.goal, false, &choice.route);
}

static rw_verdict judge_reach(void *context, rw_station station) {
    stand_in *trial = context;
    rw_replicant *replicant = &trial->replicant;
    const rw_body *body = rw_scene_find(replicant->scene, trial->target->id);
    replicant->heading = station.heading;
    replicant->base = rw_make_pose(station.position, rw_quat_from_heading(station.heading));
    rw_vec3 middle =
        rw_collider_centre_of_mass(rw_find_collider(&trial->driver, trial->target->id));
    int side = rw_choose_taking_hand(&trial->driver, trial->def->sides, middle);
    rw_vec3 shoulder = rw_transform(replicant->base, rw_upright_shoulder(replicant, side));
    rw_vec3 point = rw_target_point_near(&trial->driver, trial->target, shoulder);
    float spare = (FINGERS + (body == NULL ? MET_HALF_WAY : 0.0f)) * replicant->physique.scale;
    rw_vec3 wrist = rw_add(point, rw_limit_length(rw_sub(shoulder, point), spare));
    // A hand gets over the edge of a shelf that hides a thing from the shoulder.
    rw_vec3 raised = rw_v3(shoulder.x, shoulder.y, rw_max(shoulder.z, point.z + 0.05f));
    if (rw_shortfall(replicant, side, rw_untransform(replicant->base, wrist)) > 0.005f ||
        !(rw_has_line_to(replicant, shoulder, point, trial->target->id) ||
          rw_has_line_to(replicant, raised, point, trial->target->id))) {
        return RW_UNSUITABLE;
    }
    if (body == NULL || body->motion != RW_MOTION_DYNAMIC || rw_is_in_hand(body) ||
        rw_joint_of(body) != NULL || replicant->grips[side].load != NULL) {
        return RW_SUITABLE;
    }
    replicant->base = rw_settle(replicant, replicant->base);
    return can_pick_up(replicant, side, body) ? RW_SUITABLE : RW_UNSUITABLE_AFTER_TRIAL;
}

static bool plan_to_thing(const rw_driver *driver, const rw_traveller *traveller,
                          const rw_action_def *def, rw_goal goal, rw_way *way,
                          rw_barrier *barrier) {
    stand_in trial = {.replicant = *driver->replicant, .def = def, .target = &def->target};
    rw_driver_init(&trial.driver, &trial.replicant, driver->crowd, driver->peers);
    trial.driver.is_idle = true;
    goal.radius =
        rw_max(LONGEST_REACH * trial.replicant.physique.sizes.arm, traveller->reach + 0.2f);
    goal.judge = judge_reach;
    goal.context = &trial;
    return rw_plan_way(traveller, &goal, way, barrier);
}

static bool plan_once(const rw_driver *driver, const rw_traveller *traveller,
                      const rw_action_def *def, const rw_target *target, rw_way *way,
                      rw_barrier *barrier) {
    rw_traveller swaying = *traveller;
    rw_traveller_allow_for_sway(&swaying);
    rw_goal goal = rw_goal_at(driver, target);
    goal.has_heading = def->has_heading != 0;
    goal.heading = goal.has_heading ? def->amount : 0.0f;
    if (target->has_id) {
        return plan_to_thing(driver, &swaying, def, goal, way, barrier);
    }
    goal.radius = def->arrived_at - rw_min(TRACKING_ERROR, 0.5f * def->arrived_at);
    return rw_plan_way(&swaying, &goal, way, barrier);
}

bool rw_plan_to(const rw_driver *driver, const rw_traveller *traveller, const rw_action_def *def,
                const rw_target *target, rw_way *way, rw_barrier *barrier) {
    rw_traveller opener = *traveller;
    // It goes to a door where that is now.
    opener.stuck[RW_MAX_STUCK_DOORS - 1] =
        target->has_id ? target->id : opener.stuck[RW_MAX_STUCK_DOORS - 1];
    if (plan_once(driver, &opener, def, target, way, barrier)) {
        return true;
    }
    // A leaf may be in the way only once it is open.
    bool is_worth_trying = rw_moves_any_door(&opener);
    opener.doors = RW_DOORS_AS_THEY_ARE;
    way->count = 0;
    rw_barrier other;
    return is_worth_trying && plan_once(driver, &opener, def, target, way, &other);
}
