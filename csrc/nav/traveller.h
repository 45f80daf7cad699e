// Who a route is for: the room that a body takes, and what counts as being in its way.
#ifndef RW_NAV_TRAVELLER_H
#define RW_NAV_TRAVELLER_H

#include "nav/outline.h"
#include "replicant/replicant.h"

// The least room that a route leaves, and the room beyond which more is worth nothing, in metres.
#define RW_LEAST_ROOM 0.02f
#define RW_AMPLE_ROOM 0.16f

#define RW_MAX_FOOTPRINT_PARTS 8

// A place on the ground, and the way that a body faces there.
typedef struct rw_station {
    rw_vec3 position;
    float heading;
} rw_station;

// A slice of the body, in its own frame. Knees are lower than shoulders, and so go under a table.
typedef struct rw_footprint_part {
    rw_outline outline;
    float reach; // of its furthest point
    float girth; // half the width of a part that surrounds the origin; otherwise 0
} rw_footprint_part;

// Where a plan takes the leaves of doors to be.
typedef enum rw_door_view {
    RW_DOORS_AS_THEY_ARE,
    RW_DOORS_OPENED,     // those that are not open already, as far as this body could open them
    RW_DOORS_ALWAYS_OPEN // the same however they are now, and wherever the body is
} rw_door_view;

#define RW_MAX_STUCK_DOORS 6

typedef struct rw_traveller {
    const rw_replicant *replicant;
    rw_footprint_part parts[RW_MAX_FOOTPRINT_PARTS];
    int part_count;
    int body_part_count;  // the rest are arms and loads
    float reach, girth;   // the greatest of its parts'
    float step, gradient; // the most that is still ground
    float rise;           // how far the ground under its parts can be from that at its origin

    // Which things are obstacles. It begins with every body, and no replicant.
    const rw_crowd *crowd; // or NULL
    float crowd_range;     // beyond which only those that stand still count
    const rw_id *excluded; // those of these that cannot stop the body do not count
    int excluded_count;
    bool ignores_dynamic;
    rw_id escaping; // a body that it stands in and can pass through, or 0
    rw_id handled;  // a body that it is going to move on its joint, or 0

    rw_door_view doors;
    bool has_full_hands;
    rw_id stuck[RW_MAX_STUCK_DOORS]; // doors to take as they are; or zeros
} rw_traveller;

// With its arms at rest, and nothing in its hands.
rw_traveller rw_traveller_of(const rw_replicant *replicant);

// Adds an arm and its load, as they are now.
void rw_traveller_add_arm(rw_traveller *traveller, int side);

// Enlarges its arms and loads for a plan. They shift as it sets off, and would otherwise seem to
// block the very route that was planned for them.
void rw_traveller_allow_for_sway(rw_traveller *traveller);

static inline rw_station rw_station_of(const rw_replicant *replicant) {
    return (rw_station){replicant->base.position, replicant->heading};
}

static inline bool rw_is_standing(const rw_replicant *replicant) {
    return rw_length(replicant->velocity.linear) < 0.03f &&
           fabsf(replicant->velocity.angular.z) < 0.05f;
}

static inline rw_point rw_direction_of(float heading) {
    return (rw_point){rw_cos(heading), rw_sin(heading)};
}

// Its parts' outlines in the world, with their heights still from the ground.
void rw_traveller_place(const rw_traveller *traveller, rw_station station,
                        rw_outline outlines[RW_MAX_FOOTPRINT_PARTS]);

#endif
