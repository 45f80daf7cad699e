// The built-in tasks: what is to be done in a world, how far it has got, and its reward.
#ifndef RW_TASKS_MISSION_H
#define RW_TASKS_MISSION_H

#include "nav/outline.h"
#include "tasks/turn.h"

typedef enum rw_mission_kind {
    RW_MISSION_ARRIVE,  // get to the goal
    RW_MISSION_DELIVER, // bring the wanted items to it
    RW_MISSION_GATHER,  // get them into the first agent's container, with the second's help
    RW_MISSION_KIND_COUNT
} rw_mission_kind;

enum {
    RW_USER,
    RW_HELPER,
    RW_MOST_MISSION_AGENTS
};

#define RW_NO_SLOT (-1)

// Slots are places in the agents' lists of things, which begin with the items. Sets of them are
// bits.
typedef struct rw_mission {
    int32_t kind;   // an rw_mission_kind
    rw_vec3 origin; // the scene's start
    rw_vec3 goal;
    float radius;
    int32_t item_count, wanted;
    int32_t container, destination; // slots, or RW_NO_SLOT. A helper's destination is the user.
    int32_t beyond_reach;           // of the user
    int32_t hides_goal;             // from the helper
    float collision_cost;           // for each second

    // As of the latest judgement.
    int32_t packed, finished; // in the container; and where they should end
    int32_t is_container_brought;
    int32_t is_hampered; // it has found no way to an item, so should go on without the container
    int32_t succeeded;
    float reward;
    float score;                          // grows with each thing that is taken, packed or finished
    int32_t aims[RW_MOST_MISSION_AGENTS]; // the slot that each is to go to next
    // The first agent's way to that, which is measured to where the thing was.
    rw_vec3 anchor;
    float distance, remaining;
    rw_point way;
    // What progress may still be paid, and the slots that have added to that since the best score.
    float allowance, best_score;
    int32_t allowed;
    // What each agent takes to be packed, and marked: finished, or in a gathering beyond reach.
    int32_t seen_packed[RW_MOST_MISSION_AGENTS], seen_marked[RW_MOST_MISSION_AGENTS];
} rw_mission;

bool rw_mission_check(const rw_mission *mission, rw_game game, rw_error *error);

// Call it as an episode begins, and after each turn.
bool rw_mission_judge(rw_mission *mission, rw_game game, rw_error *error);

#define RW_GUIDE_SIZE 3
int rw_mission_goal_size(int kind, int thing_count);
void rw_mission_observe(const rw_mission *mission, rw_game game, int agent, float *goal,
                        float guide[RW_GUIDE_SIZE]);

typedef enum rw_intent_kind {
    RW_INTEND_NOTHING,
    RW_INTEND_ARRIVING,
    RW_INTEND_TAKING,
    RW_INTEND_PUTTING, // the load in `side`
    RW_INTEND_DROPPING
} rw_intent_kind;

// The next thing worth doing.
typedef struct rw_intent {
    int32_t kind; // an rw_intent_kind
    int32_t slot, side;
} rw_intent;

rw_intent rw_mission_intent(const rw_mission *mission, rw_game game, int agent);

// Whether it is a user to whom a helper, who is near, is bringing something.
bool rw_is_being_served(const rw_mission *mission, rw_game game, int agent);

// Whether one with nothing to do is near another who is going for something.
bool rw_is_in_partners_way(const rw_mission *mission, rw_game game, int agent);

// NULL for RW_NO_SLOT, a replicant, or a body that has gone.
static inline const rw_body *rw_body_in_slot(rw_game game, int slot) {
    return slot >= 0 ? rw_scene_find(&game.world->scene, game.agents->things[slot]) : NULL;
}

static inline bool rw_has_slot(int32_t slots, int slot) {
    return slot >= 0 && (slots >> slot & 1) != 0;
}

#endif
