#include "tasks/turn.h"

#include "actions/target.h"
#include "replicant/arms.h"
#include "replicant/touch.h"
#include "replicant/wheelchair.h"
#include "tasks/senses.h"
#include "tasks/skills.h"
#include "tasks/view.h"

// A part that has been clear for this many seconds has a new collision when it next touches.
#define CLEAR_TIME 0.25f

#define STEPS_BETWEEN_LOOKS 10

// Radians that a hand turns for each metre, as it leaves what it has let go of.
#define WITHDRAWING_TURN 4.0f

bool rw_game_check(rw_game game, rw_error *error) {
    if (game.world->crowd.count < game.agent_count) {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "the task has %d agents, but there are %d replicants", game.agent_count,
                       game.world->crowd.count);
    }
    for (int i = 0; i < game.agent_count; i++) {
        const rw_agent *agent = &game.agents[i];
        if (agent->thing_count < 0 || agent->thing_count > RW_MAX_THINGS ||
            agent->scheme.period < 1) {
            return RW_FAIL(error, RW_ERROR_INVALID, "agent %d's record is not valid", i);
        }
        // The next replicant has moved up into its place.
        if (agent->id != 0 && agent->id != game.world->crowd.items[i]->id) {
            return RW_FAIL(error, RW_ERROR_INVALID, "agent %d's replicant has been removed", i);
        }
    }
    return rw_world_check_health(game.world, error);
}

void rw_game_begin(rw_game game) {
    *game.episode = (rw_episode){.step_limit = game.episode->step_limit};
    for (int i = 0; i < game.agent_count; i++) {
        rw_agent *agent = &game.agents[i];
        agent->tally = (rw_tally){0};
        agent->skill = RW_SKILL_WAIT;
        agent->serial = 0;
        agent->status = RW_SUCCESS;
        agent->known = agent->is_withdrawing[RW_LEFT] = agent->is_withdrawing[RW_RIGHT] = 0;
        rw_look_for_things(agent, &game.world->drivers[i]);
    }
}

bool rw_turn_check(rw_game game, const float *actions, int width, rw_error *error) {
    for (int i = 0; i < game.agent_count; i++, actions += width) {
        const rw_agent *agent = &game.agents[i];
        int skills = rw_skill_for(0, agent->thing_count);
        int size = agent->scheme.is_discrete
                       ? 1
                       : rw_view_size(&agent->scheme, rw_has_wheels(game.world->crowd.items[i]));
        if (size > width) {
            return RW_FAIL(error, RW_ERROR_INVALID, "agent %d needs %d numbers, not %d", i, size,
                           width);
        }
        for (int j = 0; j < size; j++) {
            if (!isfinite(actions[j])) {
                return RW_FAIL(error, RW_ERROR_INVALID, "action[%d] must be finite, not %g", j,
                               actions[j]);
            }
        }
        if (agent->scheme.is_discrete && (actions[0] < 0.0f || actions[0] >= (float)skills)) {
            return RW_FAIL(error, RW_ERROR_INVALID, "the action must be from 0 to %d, not %.0f",
                           skills - 1, actions[0]);
        }
    }
    return true;
}

// A hand with no rotation of its own would snap into line with its forearm as it opens, and knock
// over what it has just put down. So until it is in line, it turns only as it moves.
static void withdraw_gently(rw_agent *agent, const rw_replicant *replicant, int side,
                            bool is_closed) {
    rw_pose *target = &agent->hands_to[side];
    bool is_laden = replicant->grips[side].load != NULL;
    agent->is_withdrawing[side] = is_laden ? !is_closed : agent->is_withdrawing[side];
    if (!agent->is_withdrawing[side] || rw_rotation_is_given(target->rotation)) {
        agent->is_withdrawing[side] = false;
        return;
    }
    rw_quat now = rw_wrist(replicant, side).rotation;
    rw_quat free = rw_hand_free_rotation(replicant, &replicant->posture, side, target->position);
    float most = WITHDRAWING_TURN * rw_distance(agent->hands_from[side].position, target->position);
    agent->is_withdrawing[side] = is_laden || rw_length(rw_rotation_vector(now, free)) > most;
    target->rotation = rw_quat_approach(now, free, most);
}

static void take_view(rw_agent *agent, rw_driver *driver, const float *action) {
    const rw_replicant *replicant = driver->replicant;
    rw_control control = rw_view_decode(&agent->scheme, replicant, action);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        agent->hands_from[side] = rw_present_target(replicant, side);
        agent->hands_to[side] = control.limb_targets[rw_hand_limb(side)];
        withdraw_gently(agent, replicant, side, control.grip_closed[side] != 0);
    }
    rw_driver_cancel(driver, ~0U, RW_REPLACED_BY_CONTROL);
    *replicant->control = control;
}

void rw_turn_begin(rw_game game, const float *actions, int width) {
    game.episode->turn_steps = 0;
    game.episode->is_in_turn = true;
    for (int i = 0; i < game.agent_count; i++, actions += width) {
        rw_agent *agent = &game.agents[i];
        agent->tally.touched = 0;
        if (agent->scheme.is_discrete) {
            rw_skill_start(agent, &game.world->drivers[i], (int)actions[0]);
        } else {
            take_view(agent, &game.world->drivers[i], actions);
        }
    }
}

// A target that jumped would be reached in a few steps at the hand's top speed, and knock things
// flying.
static void guide_hands(const rw_agent *agent, rw_control *control, int step) {
    float share = rw_min((float)(step + 1) / (float)agent->scheme.period, 1.0f);
    for (int side = 0; side < RW_SIDE_COUNT && !agent->scheme.is_discrete; side++) {
        if (rw_has_side(agent->scheme.sides, side)) {
            rw_pose from = agent->hands_from[side], to = agent->hands_to[side];
            control->limb_targets[rw_hand_limb(side)] = rw_make_pose(
                rw_lerp(from.position, to.position, share),
                rw_rotation_is_given(to.rotation) ? rw_quat_blend(from.rotation, to.rotation, share)
                                                  : to.rotation);
        }
    }
}

// A hand is meant to touch the task's things, and a body to feel its own loads.
static bool is_meant(const rw_agent *agent, const rw_replicant *replicant, const rw_touch *touch) {
    for (int slot = 0; slot < agent->thing_count && rw_part_arm((int)touch->part) >= 0; slot++) {
        if (agent->things[slot] == touch->id) {
            return true;
        }
    }
    const rw_body *body = rw_scene_find(replicant->scene, touch->id);
    return body != NULL && body->holder == replicant->id;
}

static void count(rw_agent *agent, rw_replicant *replicant, int step) {
    rw_tally *tally = &agent->tally;
    float dt = replicant->scene->dt;
    tally->travelled += rw_length(rw_horizontal(replicant->velocity.linear)) * dt;
    tally->work += rw_has_wheels(replicant) ? rw_chair_work(replicant) : 0.0f;
    const rw_touches *touches = rw_replicant_touches(replicant);
    for (int i = 0; i < touches->count; i++) {
        int part = (int)touches->items[i].part;
        if (!is_meant(agent, replicant, &touches->items[i])) {
            tally->collisions[part] += step >= tally->clear_from[part];
            tally->clear_from[part] = step + 1 + (int)(CLEAR_TIME / dt);
            tally->touched |= 1 << part;
        }
    }
}

static bool has_ended(rw_game game) {
    const rw_episode *episode = game.episode;
    for (int i = 0; i < game.agent_count; i++) {
        const rw_agent *agent = &game.agents[i];
        if (episode->turn_steps >= agent->scheme.period && agent->status != RW_ONGOING) {
            return true;
        }
    }
    return episode->steps >= episode->step_limit;
}

bool rw_turn_advance(rw_game game, int most, rw_error *error) {
    rw_episode *episode = game.episode;
    rw_driver *drivers = game.world->drivers;
    for (int taken = 0; taken < most && episode->is_in_turn; taken++) {
        for (int i = 0; i < game.agent_count; i++) {
            guide_hands(&game.agents[i], drivers[i].replicant->control, episode->turn_steps);
        }
        if (!rw_world_step(game.world, error)) {
            episode->is_in_turn = false;
            episode->has_failed = game.world->health == RW_NOT_FINITE;
            return episode->has_failed;
        }
        episode->steps++;
        episode->turn_steps++;
        for (int i = 0; i < game.agent_count; i++) {
            count(&game.agents[i], drivers[i].replicant, episode->steps);
            rw_skill_check(&game.agents[i], &drivers[i]);
        }
        episode->is_in_turn = !has_ended(game);
        bool looks = !episode->is_in_turn || episode->turn_steps % STEPS_BETWEEN_LOOKS == 0;
        for (int i = 0; i < game.agent_count && looks; i++) {
            rw_look_for_things(&game.agents[i], &drivers[i]);
        }
    }
    return true;
}
