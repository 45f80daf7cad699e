// A turn: one step of an environment, which is many of its world. A world's agents are the first of
// its replicants.
#ifndef RW_TASKS_TURN_H
#define RW_TASKS_TURN_H

#include "tasks/agent.h"
#include "world/world.h"

typedef struct rw_episode {
    int32_t steps;      // of the world, since the episode began
    int32_t step_limit; // no turn goes beyond it
    int32_t turn_steps; // taken in the present turn
    int32_t is_in_turn;
    int32_t has_failed; // its world has stopped being finite
} rw_episode;

// One world of an arena.
typedef struct rw_game {
    rw_world *world;
    rw_episode *episode;
    rw_agent *agents;
    int agent_count;
} rw_game;

// That the world has the agents, and that their records make sense.
bool rw_game_check(rw_game game, rw_error *error);

// Zeroes the clock and the tallies, once the task has set the world up.
void rw_game_begin(rw_game game);

// `actions` has `width` numbers for each agent. A skill is the first of them.
bool rw_turn_check(rw_game game, const float *actions, int width, rw_error *error);
void rw_turn_begin(rw_game game, const float *actions, int width);

// Steps until the turn ends, or `most` times. It ends after an agent's period; if all of them are
// busy with skills, when the first of those ends. A world that stops being finite is no error.
bool rw_turn_advance(rw_game game, int most, rw_error *error);

#endif
