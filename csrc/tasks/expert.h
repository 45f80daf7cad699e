// The scripted experts. Each turns a mission's next intent into an action, and changes no world.
#ifndef RW_TASKS_EXPERT_H
#define RW_TASKS_EXPERT_H

#include "tasks/mission.h"
#include "tasks/skills.h"

// It needs no memory beyond the agent's latest skill.
int rw_expert_skill(const rw_mission *mission, rw_game game, int agent);

typedef enum rw_coach_stage {
    RW_COACH_TRAVELLING,
    RW_COACH_REACHING,
    RW_COACH_HOMING, // on the thing itself, wherever the plan has left the hand
    RW_COACH_HANDLING,
    RW_COACH_RETURNING
} rw_coach_stage;

// What the expert on a control view remembers. Start it zeroed with each episode.
typedef struct rw_coach {
    rw_intent intent;
    rw_coach_stage stage;
    float time; // in this stage
    rw_action journey;
    bool is_sidestepping; // the journey is only to get a fresh start

    int side;
    rw_route route;
    float along, waited;          // the share of it that is done, and seconds held up there
    rw_vec3 spot;                 // for the load's underside, from the target's position
    bool has_home[RW_SIDE_COUNT]; // a place to carry a load, instead of the ready one
    rw_vec3 homes[RW_SIDE_COUNT];
} rw_coach;

// Call it once for each turn. It copes with turns in which its advice was not taken.
rw_control rw_coach_advise(rw_coach *coach, const rw_mission *mission, rw_game game, int agent);

// The two halves of that. Each returns whether it has finished, for better or worse.
bool rw_coach_travel(rw_coach *coach, const rw_driver *driver, int steps, rw_control *control);
bool rw_coach_handle(rw_coach *coach, const rw_replicant *replicant, const rw_body *target,
                     float seconds, rw_control *control);

void rw_coach_set_out(rw_coach *coach, const rw_driver *driver, const rw_action_def *def);

// Whether the base has been told to move, and has not, for too long. Call it once for each turn.
bool rw_coach_is_stalled(rw_coach *coach, const rw_replicant *replicant, float seconds);

// Writes the targets and grips of hands that are doing nothing but carry.
void rw_coach_hold_hands(rw_coach *coach, const rw_replicant *replicant, rw_control *control);

// False if the hand cannot get there from here.
bool rw_coach_reach(rw_coach *coach, const rw_replicant *replicant, const rw_body *target);
void rw_coach_draw_back(rw_coach *coach, const rw_replicant *replicant);

// The same whenever the episode has got this far, so that an expert's run repeats.
static inline unsigned rw_whim(rw_game game, int agent, unsigned count) {
    return ((unsigned)(game.episode->steps + 7919 * agent) * 2654435761U >> 16U) % count;
}

// Each hop once, as `tried` counts up from 0, in an order that jumps about.
static inline int rw_hop_to_try(rw_game game, int agent, unsigned tried) {
    return (int)((rw_whim(game, agent, RW_HOP_COUNT) + 5 * tried) % RW_HOP_COUNT);
}

#endif
