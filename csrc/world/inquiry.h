// Questions about where a replicant can go. They change nothing that a step depends on.
#ifndef RW_WORLD_INQUIRY_H
#define RW_WORLD_INQUIRY_H

#include "nav/planner.h"
#include "world/batch.h"

typedef enum rw_inquiry_kind {
    RW_ASK_ROUTE, // the one that navigate_to would plan
    RW_ASK_DISTANCE,
    RW_ASK_CLEARANCE,
    RW_ASK_SITES,
    RW_INQUIRY_KIND_COUNT
} rw_inquiry_kind;

typedef struct rw_inquiry {
    int kind;
    bool heeds_dynamic, heeds_crowd;
    float limit; // of a clearance, or how far away sites may be
} rw_inquiry;

// Start it zeroed, and free it even if the inquiry fails.
typedef struct rw_answer {
    float value; // a distance, a clearance or a route's length; infinite if there is no way
    rw_station *stations; // along a route, a few centimetres apart
    rw_site *sites;
    int count; // of either
    rw_barrier barrier;
    char reason[RW_REASON_SIZE];
} rw_answer;

void rw_answer_free(rw_answer *answer);

// A route reads all of a navigate_to's definition, and a distance its target. A clearance is at the
// target's position with the heading `amount`, if it has a heading, and otherwise where the base
// is.
bool rw_inquire(rw_driver *driver, rw_inquiry inquiry, const rw_action_def *def, rw_answer *answer,
                rw_error *error);

// Of the replicant at `place` in each world's crowd. A world that has failed has a value of 0.
bool rw_batch_inquire(rw_batch *batch, int place, rw_inquiry inquiry, const rw_action_def *defs,
                      rw_answer *answers, rw_error *error);

#endif
