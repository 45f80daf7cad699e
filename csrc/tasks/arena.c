#include "tasks/arena.h"

#include "tasks/view.h"
#include "world/query.h"

// One world's share of an arena.
typedef struct share {
    const rw_arena *arena;
    rw_game game;
    size_t row, first_agent;
} share;

static float *numbers_of(share own, float *all, int size, int agent) {
    return all + (own.first_agent + (size_t)agent) * (size_t)size;
}

static float *action_of(share own, int agent) {
    return numbers_of(own, own.arena->actions, own.arena->action_size, agent);
}

static bool begin(share own, rw_error *error) {
    (void)error;
    rw_game_begin(own.game);
    return true;
}

static bool check_actions(share own, rw_error *error) {
    return rw_turn_check(own.game, action_of(own, 0), own.arena->action_size, error);
}

static bool take_turn(share own, rw_error *error) {
    rw_world_prefetch(own.game.world);
    if (own.arena->actions != NULL) {
        rw_turn_begin(own.game, action_of(own, 0), own.arena->action_size);
    }
    return rw_turn_advance(own.game, own.arena->most_steps, error);
}

static bool sense(share own, rw_error *error) {
    (void)error;
    const rw_arena *arena = own.arena;
    for (int agent = 0; agent < arena->agent_count; agent++) {
        const rw_driver *driver = &own.game.world->drivers[agent];
        rw_sense_body(&own.game.agents[agent], driver->replicant,
                      numbers_of(own, arena->body, RW_BODY_SENSES, agent));
        if (arena->fan.count > 0) {
            rw_sense_ranges(driver, &arena->fan,
                            numbers_of(own, arena->ranges, arena->fan.count, agent));
        }
    }
    return true;
}

static bool locate(share own, rw_error *error) {
    const rw_agent *first = own.game.agents;
    int count = own.game.agent_count + first->thing_count;
    if (count != own.arena->pose_count) {
        return RW_FAIL(error, RW_ERROR_INVALID, "the array for poses does not fit the things");
    }
    rw_pose *poses = own.arena->poses + own.row * (size_t)count;
    const rw_crowd *crowd = &own.game.world->crowd;
    for (int i = 0; i < count; i++) {
        rw_id id = i < own.game.agent_count ? crowd->items[i]->id
                                            : first->things[i - own.game.agent_count];
        rw_error gone;
        if (!rw_world_pose_of(own.game.world, id, &poses[i], &gone)) {
            poses[i] = (rw_pose){0};
        }
    }
    return true;
}

static bool judge(share own, rw_error *error) {
    const rw_arena *arena = own.arena;
    rw_mission *mission = &arena->missions[own.row];
    if (!rw_mission_check(mission, own.game, error) ||
        !rw_mission_judge(mission, own.game, error)) {
        return false;
    }
    for (int agent = 0; agent < arena->agent_count; agent++) {
        if (rw_mission_goal_size(mission->kind, own.game.agents[agent].thing_count) !=
            arena->goal_size) {
            return RW_FAIL(error, RW_ERROR_INVALID, "the array for goals does not fit the mission");
        }
        rw_mission_observe(mission, own.game, agent,
                           numbers_of(own, arena->goals, arena->goal_size, agent),
                           numbers_of(own, arena->guides, RW_GUIDE_SIZE, agent));
    }
    return true;
}

static bool write_action(share own, int agent, const rw_control *control, rw_error *error) {
    const rw_scheme *scheme = &own.game.agents[agent].scheme;
    const rw_replicant *replicant = own.game.world->crowd.items[agent];
    if (scheme->is_discrete ||
        rw_view_size(scheme, rw_has_wheels(replicant)) > own.arena->action_size) {
        return RW_FAIL(error, RW_ERROR_INVALID, "agent %d's action is not a view that fits", agent);
    }
    if (!rw_replicant_check_control(replicant, control, error)) {
        return false;
    }
    rw_view_encode(scheme, replicant, control, action_of(own, agent));
    return true;
}

static bool advise(share own, rw_error *error) {
    const rw_mission *mission = &own.arena->missions[own.row];
    bool advised = rw_mission_check(mission, own.game, error);
    for (int agent = 0; agent < own.game.agent_count && advised; agent++) {
        if (own.game.agents[agent].scheme.is_discrete) {
            *action_of(own, agent) = (float)rw_expert_skill(mission, own.game, agent);
        } else {
            rw_coach *coach = &own.arena->coaches[own.first_agent + (size_t)agent];
            rw_control control = rw_coach_advise(coach, mission, own.game, agent);
            advised = write_action(own, agent, &control, error);
        }
    }
    return advised;
}

static bool encode(share own, rw_error *error) {
    bool written = true;
    for (int agent = 0; agent < own.game.agent_count && written; agent++) {
        written =
            write_action(own, agent, &own.arena->controls[own.first_agent + (size_t)agent], error);
    }
    return written;
}

typedef struct order {
    const rw_arena *arena;
    bool (*work)(share own, rw_error *error);
} order;

static bool obey(rw_world *world, int index, const void *context, rw_easel *easel,
                 rw_error *error) {
    (void)easel;
    const order *given = context;
    const rw_arena *arena = given->arena;
    if ((arena->mask != NULL && !arena->mask[index]) || world->health == RW_NOT_FINITE) {
        return true;
    }
    size_t first = (size_t)index * (size_t)arena->agent_count;
    rw_game game = {world, &arena->episodes[index], &arena->agents[first], arena->agent_count};
    return rw_game_check(game, error) &&
           given->work((share){arena, game, (size_t)index, first}, error);
}

static bool has_arrays_for(const rw_arena *arena, int play) {
    bool has_actions = arena->actions != NULL && arena->action_size > 0;
    switch (play) {
    case RW_PLAY_BEGIN:
        return true;
    case RW_PLAY_TURN:
        return has_actions || arena->actions == NULL;
    case RW_PLAY_SENSE:
        return arena->body != NULL && (arena->fan.count == 0 || arena->ranges != NULL);
    case RW_PLAY_LOCATE:
        return arena->poses != NULL;
    case RW_PLAY_JUDGE:
        return arena->missions != NULL && arena->goals != NULL && arena->guides != NULL;
    case RW_PLAY_ADVISE:
        return has_actions && arena->missions != NULL && arena->coaches != NULL;
    case RW_PLAY_ENCODE:
        return has_actions && arena->controls != NULL;
    default:
        return false;
    }
}

// It is too little work to wake the threads for.
static bool check_every_action(rw_batch *batch, const rw_arena *arena, rw_error *error) {
    for (int index = 0; index < batch->count; index++) {
        rw_error cause;
        if (!obey(batch->worlds[index], index, &(order){arena, check_actions}, NULL, &cause)) {
            return batch->count == 1
                       ? RW_FAIL(error, cause.kind, "%s", cause.message)
                       : RW_FAIL(error, cause.kind, "in world %d, %.360s", index, cause.message);
        }
    }
    return true;
}

bool rw_arena_play(rw_batch *batch, const rw_arena *arena, int play, rw_error *error) {
    static bool (*const works[RW_PLAY_COUNT])(share, rw_error *) = {
        [RW_PLAY_BEGIN] = begin,   [RW_PLAY_TURN] = take_turn, [RW_PLAY_SENSE] = sense,
        [RW_PLAY_LOCATE] = locate, [RW_PLAY_JUDGE] = judge,    [RW_PLAY_ADVISE] = advise,
        [RW_PLAY_ENCODE] = encode};
    if (arena->agent_count < 1 || arena->episodes == NULL || arena->agents == NULL ||
        !has_arrays_for(arena, play)) {
        return RW_FAIL(error, RW_ERROR_INVALID, "the arena lacks an array that call %d needs",
                       play);
    }
    if (play == RW_PLAY_TURN && arena->actions != NULL &&
        !check_every_action(batch, arena, error)) {
        return false;
    }
    return rw_batch_run(batch, 0, batch->count, obey, &(order){arena, works[play]}, error);
}
