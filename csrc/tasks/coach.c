// The expert on a view of the control record: it goes to each thing, and then handles it.
#include "actions/controllers.h"
#include "actions/drive.h"
#include "actions/target.h"
#include "nav/lookout.h"
#include "tasks/expert.h"
#include "tasks/skills.h"
#include "tasks/view.h"

// A copy of a replicant that an action can drive without moving the real one. It takes that one's
// place in the crowd until it is dismissed, or each would be in the other's way.
typedef struct understudy {
    rw_replicant replicant;
    rw_control control;
    rw_driver driver;
} understudy;

static void cast(understudy *copy, const rw_driver *driver) {
    copy->replicant = *driver->replicant;
    copy->control = *driver->replicant->control;
    copy->replicant.control = &copy->control;
    rw_driver_init(&copy->driver, &copy->replicant, driver->crowd, driver->peers);
    copy->driver.rules.objects = false;
    copy->driver.is_idle = true;
    driver->crowd->items[rw_crowd_find(driver->crowd, copy->replicant.id)] = &copy->replicant;
}

static void dismiss(const rw_driver *driver) {
    driver->crowd->items[rw_crowd_find(driver->crowd, driver->replicant->id)] = driver->replicant;
}

// It does at once what it is told, with nothing in its way.
static void glide(rw_replicant *replicant, rw_planar velocity) {
    float dt = replicant->scene->dt;
    rw_leg leg = {velocity.forward * dt, velocity.turn * dt, 0.0f};
    rw_station next = rw_station_after(rw_station_of(replicant), leg);
    replicant->heading = rw_wrap_angle(next.heading);
    replicant->base = rw_make_pose(next.position, rw_quat_from_heading(replicant->heading));
    replicant->velocity =
        (rw_twist){rw_point_at(rw_direction_of(replicant->heading), 0.0f), {0, 0, velocity.turn}};
    replicant->velocity.linear = rw_scale(replicant->velocity.linear, velocity.forward);
}

void rw_coach_set_out(rw_coach *coach, const rw_driver *driver, const rw_action_def *def) {
    understudy copy;
    cast(&copy, driver);
    coach->journey = (rw_action){.def = *def, .outcome = {.serial = 1, .kind = def->kind}};
    coach->journey.def.reset_arms = false;
    rw_journey_controller.start(&copy.driver, &coach->journey, NULL);
    dismiss(driver);
}

// navigate_to itself drives the copy for a turn, and the mean of what it asks for is the advice.
// Its feedback then mends whatever the real body did otherwise.
bool rw_coach_travel(rw_coach *coach, const rw_driver *driver, int steps, rw_control *control) {
    rw_action *journey = &coach->journey;
    // No driver has this action, so none has cancelled it on the removal of its target.
    if (rw_action_is_running(journey) && journey->def.target.has_id &&
        rw_find_collider(driver, journey->def.target.id) == NULL) {
        rw_action_fail(journey, RW_CANCELLED, "its target was removed");
    }
    understudy copy;
    cast(&copy, driver);
    for (int step = 0; step < steps && rw_action_is_running(journey); step++) {
        rw_journey_controller.after_step(&copy.driver, journey);
        if (rw_action_is_running(journey)) {
            rw_journey_controller.before_step(&copy.driver, journey);
            glide(&copy.replicant, copy.control.velocity);
            control->velocity.forward += copy.control.velocity.forward / (float)steps;
            control->velocity.turn += copy.control.velocity.turn / (float)steps;
        }
    }
    dismiss(driver);
    return !rw_action_is_running(journey);
}

// The copy is never held up, so it is the real body that says whether the base has stalled.
#define STALL_TIME 1.5f

bool rw_coach_is_stalled(rw_coach *coach, const rw_replicant *replicant, float seconds) {
    rw_planar told = replicant->command.velocity;
    bool is_told = replicant->command.base_mode == RW_BASE_TORQUE
                       ? replicant->command.brake == 0.0f
                       : fabsf(told.forward) + fabsf(told.turn) > 0.05f;
    coach->waited = is_told && rw_is_standing(replicant) ? coach->waited + seconds : 0.0f;
    return coach->waited > STALL_TIME;
}

static void enter_travel(rw_coach *coach, rw_intent intent) {
    coach->intent = intent;
    coach->stage = RW_COACH_TRAVELLING;
    coach->time = coach->waited = 0.0f;
    coach->journey.outcome.serial = 0;
    coach->is_sidestepping = false;
}

static void sidestep(rw_coach *coach, rw_game game, int agent) {
    const rw_driver *driver = &game.world->drivers[agent];
    rw_action_def def = rw_usual_action(driver->replicant, RW_NAVIGATE_TO);
    def.arrived_at = RW_HOP_TOLERANCE;
    enter_travel(coach, coach->intent);
    for (unsigned i = 0; i < RW_HOP_COUNT && !rw_action_is_running(&coach->journey); i++) {
        if (rw_hop_target(driver->replicant, rw_hop_to_try(game, agent, i),
                          &def.target.pose.position)) {
            rw_coach_set_out(coach, driver, &def);
        }
    }
    coach->is_sidestepping = true;
}

static int side_for(const rw_agent *own, const rw_replicant *replicant, rw_intent intent) {
    bool is_free = replicant->grips[intent.side].load == NULL;
    bool suits =
        rw_has_side(own->scheme.sides, intent.side) && (intent.kind != RW_INTEND_TAKING || is_free);
    return suits ? intent.side : 1 - intent.side;
}

static void head_for_intent(rw_coach *coach, const rw_mission *mission, rw_game game, int agent) {
    const rw_driver *driver = &game.world->drivers[agent];
    const rw_body *body = rw_body_in_slot(game, coach->intent.slot);
    rw_action_def def = rw_usual_action(driver->replicant, RW_NAVIGATE_TO);
    def.sides = 1 << coach->side;
    def.target = (rw_target){.pose.position = mission->goal};
    if (body != NULL) {
        def.target = (rw_target){.has_id = true, .id = body->holder != 0 ? body->holder : body->id};
    }
    rw_coach_set_out(coach, driver, &def);
}

static void travel(rw_coach *coach, const rw_mission *mission, rw_game game, int agent,
                   rw_control *control) {
    const rw_driver *driver = &game.world->drivers[agent];
    const rw_body *body = rw_body_in_slot(game, coach->intent.slot);
    int steps = game.agents[agent].scheme.period;
    bool is_in_own_hand = body != NULL && body->holder == driver->replicant->id;
    if (!is_in_own_hand) {
        if (coach->journey.outcome.serial == 0) {
            head_for_intent(coach, mission, game, agent);
        }
        if (rw_coach_is_stalled(coach, driver->replicant, (float)steps * game.world->scene.dt)) {
            sidestep(coach, game, agent);
        }
        if (!rw_coach_travel(coach, driver, steps, control)) {
            return;
        }
    }
    bool has_arrived = is_in_own_hand || coach->journey.outcome.status == RW_SUCCESS;
    if (coach->is_sidestepping || (has_arrived && body == NULL)) {
        enter_travel(coach, coach->intent);
    } else if (!has_arrived || !rw_coach_reach(coach, driver->replicant, body)) {
        sidestep(coach, game, agent);
    }
}

// Seconds. A helper who takes longer cannot get at the basket where it is, so the user moves.
#define SERVING_TIME 12.0f

static void await_helper(rw_coach *coach, rw_game game, int agent, rw_control *control) {
    int steps = game.agents[agent].scheme.period;
    if (!rw_coach_travel(coach, &game.world->drivers[agent], steps, control)) {
        return;
    }
    coach->time += (float)steps * game.world->scene.dt;
    if (coach->time > SERVING_TIME) {
        sidestep(coach, game, agent);
    }
}

static void stand_by(rw_coach *coach, const rw_mission *mission, rw_game game, int agent,
                     rw_control *control) {
    if (rw_is_being_served(mission, game, agent)) {
        await_helper(coach, game, agent, control);
    } else if (!rw_is_in_partners_way(mission, game, agent)) {
        enter_travel(coach, coach->intent);
    } else if (rw_coach_travel(coach, &game.world->drivers[agent], game.agents[agent].scheme.period,
                               control)) {
        sidestep(coach, game, agent);
    }
}

void rw_coach_hold_hands(rw_coach *coach, const rw_replicant *replicant, rw_control *control) {
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        bool is_laden = replicant->grips[side].load != NULL;
        coach->has_home[side] = coach->has_home[side] && is_laden;
        control->grip_closed[side] = is_laden;
        control->limb_modes[rw_hand_limb(side)] = RW_LIMB_TARGET;
        control->limb_targets[rw_hand_limb(side)].position =
            coach->has_home[side] ? coach->homes[side] : rw_ready_wrist(replicant, side);
    }
}

// It looks at what it is about, so that its demonstrations show that to the head's camera.
static void look_at(const rw_replicant *replicant, rw_vec3 point, rw_control *control) {
    rw_vec3 offset = rw_sub(rw_untransform(replicant->base, point),
                            replicant->posture.bones[RW_BONE_HEAD].position);
    float level = rw_length(rw_horizontal(offset)), nearness = rw_clamp(2.5f - level, 0.0f, 1.0f);
    control->limb_modes[RW_LIMB_HEAD] = RW_LIMB_ORIENT;
    control->limb_targets[RW_LIMB_HEAD].rotation =
        rw_quat_multiply(rw_quat_from_heading(nearness * rw_atan2(offset.y, offset.x)),
                         rw_quat_about(rw_unit_axis(1), nearness * rw_atan2(-offset.z, level)));
}

static bool is_same_intent(rw_intent a, rw_intent b) {
    return a.kind == b.kind && a.slot == b.slot;
}

rw_control rw_coach_advise(rw_coach *coach, const rw_mission *mission, rw_game game, int agent) {
    const rw_agent *own = &game.agents[agent];
    const rw_replicant *replicant = game.world->crowd.items[agent];
    float seconds = (float)own->scheme.period * game.world->scene.dt;
    rw_intent intent = rw_mission_intent(mission, game, agent);
    rw_control control = {0};
    rw_coach_hold_hands(coach, replicant, &control);
    bool is_new = !is_same_intent(intent, coach->intent);
    // A hand that has closed or opened finishes what it is doing, though that changed the intent.
    if (is_new && (coach->stage == RW_COACH_REACHING || coach->stage == RW_COACH_HOMING)) {
        rw_coach_draw_back(coach, replicant);
    }
    const rw_body *target = rw_body_in_slot(game, coach->intent.slot);
    if (coach->stage != RW_COACH_TRAVELLING &&
        rw_coach_handle(coach, replicant, target, seconds, &control)) {
        is_new ? enter_travel(coach, intent) : sidestep(coach, game, agent);
    } else if (coach->stage == RW_COACH_TRAVELLING) {
        if (is_new) {
            enter_travel(coach, intent);
        }
        coach->side = side_for(own, replicant, intent);
        if (intent.kind == RW_INTEND_DROPPING) {
            control.grip_closed[intent.side] = false;
        } else if (intent.kind != RW_INTEND_NOTHING) {
            travel(coach, mission, game, agent, &control);
        } else {
            stand_by(coach, mission, game, agent, &control);
        }
    }
    if (target != NULL) {
        look_at(replicant, rw_collider_centre_of_mass(target->collider), &control);
    }
    return control;
}
