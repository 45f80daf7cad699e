// Distances to a goal over a map's cells, for a disc as wide as the body. They spread out from the
// goal only as far as they are asked for. A map has one field.
#ifndef RW_NAV_FIELD_H
#define RW_NAV_FIELD_H

#include "nav/goal.h"
#include "nav/map.h"
#include "nav/queue.h"

// A distance starts from the cells that are in sight of its goal and this near to it. A thing may
// be at the back of a table.
#define RW_POINT_RADIUS 0.35f
#define RW_THING_RADIUS 1.25f

// Metres of floor that are worth crossing to spare a metre of reach, beyond this much more than the
// least.
#define RW_PRICE_OF_REACH 12.0f
#define RW_EASY_REACH 0.1f

typedef enum rw_field_use {
    RW_TO_GUIDE,   // a search from the start. Cramped places cost more.
    RW_TO_MEASURE, // in metres
    RW_TO_EXPLAIN  // why there is no way. It goes through obstacles, at a price.
} rw_field_use;

typedef struct rw_distance_field {
    rw_map *map;
    rw_field_use use;
    rw_point start;
    float range; // from the start, of an explanation
    rw_queue queue;
} rw_distance_field;

// Free its queue's items afterwards. An empty queue means that there is no room at the goal.
rw_distance_field rw_field_from(rw_map *map, const rw_goal *goal, rw_field_use use, rw_point start);

// Settles the next cell, or returns false if there are no more.
bool rw_field_spread(rw_distance_field *field);

// Spreads until it has the cell's distance, or returns false if that has none.
static inline bool rw_field_reach(rw_distance_field *field, const rw_cell *cell) {
    while (!cell->is_settled && rw_field_spread(field)) {
    }
    return cell->is_settled;
}

// The distance at a point, of a straight front that has passed two cells.
float rw_distance_beyond(const rw_cell *a, const rw_cell *b, rw_point point);

// What each metre costs with this much room.
static inline float rw_cost_of_room(float room) {
    float lack = rw_max(1.0f - room * (1.0f / RW_AMPLE_ROOM), 0.0f);
    return 1.0f + 2.5f * lack * lack;
}

// What it costs to stop this far from a thing, since a long reach is slow and may not work.
static inline float rw_cost_of_stretch(float distance) {
    return 2.5f * rw_max(distance - 0.45f, 0.0f);
}

// The goal for distances to a point on the floor, or to a small thing at a point.
rw_goal rw_goal_around(rw_vec3 point, bool is_thing);

// Whether the building lets someone who stands at a place see the goal.
bool rw_is_in_sight(const rw_traveller *traveller, const rw_goal *goal, rw_vec3 place);

// The settled cell after one, or with NULL the first; NULL after the last.
const rw_cell *rw_next_settled(const rw_map *map, const rw_cell *cell);

// The open cell that is nearest to a body at `position`, or NULL.
rw_cell *rw_open_cell_near(rw_map *map, rw_vec3 position);

#endif
