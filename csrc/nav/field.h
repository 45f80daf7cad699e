// Distances to a goal over a map's cells, for a disc as wide as the body. They spread out from the
// goal only as far as they are asked for. A map has one field.
#ifndef RW_NAV_FIELD_H
#define RW_NAV_FIELD_H

#include "nav/goal.h"
#include "nav/map.h"
#include "nav/queue.h"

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

// The open cell that is nearest to a body at `position`, or NULL.
rw_cell *rw_open_cell_near(rw_map *map, rw_vec3 position);

#endif
