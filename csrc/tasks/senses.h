// What an agent feels and sees, as numbers in its own frame. See docs/tasks.md.
#ifndef RW_TASKS_SENSES_H
#define RW_TASKS_SENSES_H

#include "tasks/agent.h"

#define RW_BODY_SENSES 32
#define RW_MAX_RAYS 1024

void rw_sense_body(const rw_agent *agent, const rw_replicant *replicant, float out[RW_BODY_SENSES]);

// Rays spread evenly round the base, anticlockwise from ahead.
typedef struct rw_fan {
    int count;
    float range;
    struct rw_point *directions; // `count` of them, which rw_fan_spread fills in
} rw_fan;

void rw_fan_spread(const rw_fan *fan);

// The share of the range along each ray that is clear of whatever would stop the body, at any
// height from its highest step to its head. So a table top counts, and not just the legs; and
// so does a ramp, from where it is more than a step above the base.
void rw_sense_ranges(const rw_driver *driver, const rw_fan *fan, float *out);

// In the world: a body's centre of mass, or a replicant's position. False if it has gone.
bool rw_locate(const rw_driver *driver, rw_id id, rw_vec3 *position);

// Notes where the agent's things are: all of them, or if it is short-sighted those in view.
void rw_look_for_things(rw_agent *agent, const rw_driver *driver);

#endif
