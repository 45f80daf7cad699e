// A batch of worlds in which agents take turns. Each call works on every world that `mask` has, on
// the batch's threads.
#ifndef RW_TASKS_ARENA_H
#define RW_TASKS_ARENA_H

#include "base/layout.h"
#include "tasks/expert.h"
#include "tasks/senses.h"
#include "world/batch.h"

typedef enum rw_play {
    RW_PLAY_BEGIN,  // an episode
    RW_PLAY_TURN,   // begins one if there are `actions`, and takes up to `most_steps` of it
    RW_PLAY_SENSE,  // into `body`, and `ranges` if there is a fan
    RW_PLAY_LOCATE, // the agents and then the things, into `poses`
    RW_PLAY_JUDGE,  // the missions, and writes `goals` and `guides`
    RW_PLAY_ADVISE,
    RW_PLAY_ENCODE, // `controls`; this and the last write `actions`
    RW_PLAY_COUNT
} rw_play;

// The arrays are the caller's. They have a row for each world, and all but the mask, the episodes
// and the missions have one in that for each agent. Those that a call has no use for may be NULL.
typedef struct rw_arena {
    int agent_count;
    const bool *mask;
    rw_episode *episodes;
    rw_agent *agents;

    float *actions;
    int action_size, most_steps;
    const rw_control *controls;

    float *body, *ranges;
    rw_fan fan;
    rw_pose *poses;
    int pose_count; // in a world's row

    rw_mission *missions;
    rw_coach *coaches;
    float *goals, *guides;
    int goal_size;
} rw_arena;

// Bad actions are refused before any world changes. A world that stops being finite is left
// behind, and is no error.
bool rw_arena_play(rw_batch *batch, const rw_arena *arena, int play, rw_error *error);

extern const rw_layout rw_episode_layout, rw_agent_layout, rw_mission_layout;

#endif
