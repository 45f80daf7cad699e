// What a task keeps for each replicant that a policy drives. It holds no pointers, so it is also a
// NumPy record.
#ifndef RW_TASKS_AGENT_H
#define RW_TASKS_AGENT_H

#include "actions/driver.h"

#define RW_MAX_THINGS 16

// What an action is.
typedef struct rw_scheme {
    int32_t is_discrete; // a skill's number; otherwise a view of the control record, as follows
    int32_t uses_torques, has_head;
    int32_t sides; // whose hands it drives
    int32_t is_delta, has_rotations;
    int32_t period;           // the steps that a view lasts, and the fewest that a skill does
    int32_t is_short_sighted; // it knows only of the things that it has seen
} rw_scheme;

// Totals since the episode began.
typedef struct rw_tally {
    float travelled; // by the base, over the ground
    float work;      // by a chair's motors, in joules
    int32_t collisions[RW_PART_COUNT];
    int32_t clear_from[RW_PART_COUNT]; // the step from which a part's next touch is a new collision
    int32_t touched;                   // the parts that touched something in this turn, as bits
} rw_tally;

typedef struct rw_agent {
    rw_id id; // of its replicant; 0 until its world has had an episode
    rw_scheme scheme;
    rw_tally tally;

    // What it can name in a skill. A place with no thing has 0.
    int32_t thing_count;
    rw_id things[RW_MAX_THINGS];
    int32_t known;                    // bits
    rw_vec3 last_seen[RW_MAX_THINGS]; // in the world

    // The latest skill.
    int32_t skill;
    uint32_t serial; // of its action; 0 if it had none
    int32_t status;  // an rw_status

    // Over a turn, the hands' targets go evenly from the first of these to the second.
    rw_pose hands_from[RW_SIDE_COUNT], hands_to[RW_SIDE_COUNT];
    int32_t is_withdrawing[RW_SIDE_COUNT]; // from what it has let go of
} rw_agent;

static inline bool rw_knows(const rw_agent *agent, int slot) {
    return agent->things[slot] != 0 && (agent->known >> slot & 1) != 0;
}

#endif
