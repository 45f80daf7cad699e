// Why there is no route.
#ifndef RW_NAV_BARRIER_H
#define RW_NAV_BARRIER_H

#include "nav/doors.h"
#include "nav/goal.h"

typedef enum rw_barrier_kind {
    RW_BARRIER_NONE,
    RW_BARRIER_GAP,      // measured in metres, between two things
    RW_BARRIER_STEP,     // likewise
    RW_BARRIER_SLOPE,    // as a gradient
    RW_BARRIER_OBSTACLE, // it closes the way
    RW_BARRIER_NO_GROUND,
    RW_BARRIER_TURN,      // the way is wide enough, but the body is too long for it
    RW_BARRIER_NO_ROOM,   // at the goal
    RW_BARRIER_REACH,     // the height of a thing that no station suits
    RW_BARRIER_TOO_LARGE, // the search met its limit
    RW_BARRIER_DOOR,      // it cannot be opened far enough; the second id is what stops it
    RW_BARRIER_KIND_COUNT
} rw_barrier_kind;

typedef struct rw_barrier {
    rw_barrier_kind kind;
    rw_vec3 position;
    float measure, limit;   // what is there, and what the body can take; or zeros
    rw_id ids[2];           // or zeros
    rw_hindrance hindrance; // of a door
} rw_barrier;

// What stops even a disc as wide as the body: the first thing on the way that would be easiest to
// clear.
rw_barrier rw_find_barrier(const rw_traveller *traveller, rw_station start, const rw_goal *goal);

// For a thing, with the ground at `level`.
rw_barrier rw_out_of_reach(const rw_goal *goal, float level);

#define RW_REASON_SIZE 240
void rw_describe_barrier(const rw_replicant *replicant, const rw_barrier *barrier,
                         char text[RW_REASON_SIZE]);

#endif
