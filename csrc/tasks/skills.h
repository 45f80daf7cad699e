// The discrete actions. Each is one built-in action, with its arguments chosen.
#ifndef RW_TASKS_SKILLS_H
#define RW_TASKS_SKILLS_H

#include "tasks/agent.h"

// A hop is a short route to a place in sight, in one of these directions and at one of two ranges.
#define RW_HOP_DIRECTIONS 8
#define RW_HOP_COUNT (2 * RW_HOP_DIRECTIONS)
#define RW_HOP_TOLERANCE 0.35f

// NOLINTNEXTLINE(cert-int09-c): the gap holds the hops
typedef enum rw_skill {
    RW_SKILL_WAIT, // or go on with the skill that is running
    RW_SKILL_FORWARD,
    RW_SKILL_BACK,
    RW_SKILL_LEFT,
    RW_SKILL_RIGHT,
    RW_SKILL_FIRST_HOP,
    RW_SKILL_DROP = RW_SKILL_FIRST_HOP + RW_HOP_COUNT,
    RW_SKILL_FIRST_NAMED // then each verb in turn, for each thing
} rw_skill;

typedef enum rw_verb {
    RW_VERB_GO_TO,
    RW_VERB_PICK_UP,
    RW_VERB_PUT,
    RW_VERB_COUNT
} rw_verb;

static inline int rw_skill_for(int verb, int slot) {
    return RW_SKILL_FIRST_NAMED + RW_VERB_COUNT * slot + verb;
}

// With the usual speeds and tolerances of a kind of action, for this body.
rw_action_def rw_usual_action(const rw_replicant *replicant, int kind);

// False if the building is in between.
bool rw_hop_target(const rw_replicant *replicant, int hop, rw_vec3 *target);

// One that cannot be done has failed at once. Asking for the one that is running changes nothing.
void rw_skill_start(rw_agent *agent, rw_driver *driver, int skill);

// Brings the agent's status up to date.
void rw_skill_check(rw_agent *agent, const rw_driver *driver);

#endif
