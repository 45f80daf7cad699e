// A route is a chain of legs. Each is an arc, a straight run or a turn on the spot, which is all
// that two wheels on one axle can do.
#ifndef RW_NAV_LEGS_H
#define RW_NAV_LEGS_H

#include "nav/traveller.h"

typedef struct rw_leg {
    float distance; // along the ground; negative in reverse
    float turn;
    float room; // the least along it, up to RW_AMPLE_ROOM
} rw_leg;

static inline bool rw_leg_is_spin(rw_leg leg) {
    return leg.distance == 0.0f;
}

static inline rw_leg rw_leg_share(rw_leg leg, float share) {
    return (rw_leg){share * leg.distance, share * leg.turn, leg.room};
}

// At the same height.
rw_station rw_station_after(rw_station from, rw_leg leg);

// How many pieces to cut a leg into, so that no part of the body goes much more than `spacing` in
// one.
static inline int rw_leg_pieces(rw_leg leg, float spacing) {
    return 1 + (int)(rw_max(fabsf(leg.distance), 0.7f * fabsf(leg.turn)) / spacing);
}

// A station on a way that is being tried.
typedef struct rw_waystation {
    rw_station station;
    float room;
    float cost; // of getting there
    rw_leg leg; // that led to it
} rw_waystation;

typedef struct rw_way {
    rw_waystation *items; // the first is the start
    int count, capacity;
} rw_way;

// False if memory has run out.
bool rw_way_add(rw_way *way, rw_waystation next);

// What a leg costs where there is ample room, in metres of going straight ahead.
float rw_leg_cost(const rw_traveller *traveller, rw_leg previous, rw_leg leg);

struct rw_map;

// Moves `at` along a leg, or returns false if there is not room all the way. A body that starts
// with too little may go on for as long as it gains some.
bool rw_try_leg(struct rw_map *map, rw_waystation *at, rw_leg leg);

#endif
