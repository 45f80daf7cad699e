// What a task needs to know of a floor: where an episode can start, and how far things are.
#ifndef RW_TASKS_SURVEY_H
#define RW_TASKS_SURVEY_H

#include "actions/driver.h"
#include "base/memory.h"
#include "nav/geodesic.h"

// Between two points on the floor. What can be pushed aside is no obstacle.
bool rw_floor_distance(rw_driver *driver, rw_vec3 from, rw_vec3 to, float *distance,
                       rw_error *error);

typedef struct rw_standing_place {
    rw_vec3 position;
    float turning_room; // negative if it cannot turn on the spot
} rw_standing_place;

// Adds those up to `range` metres along the floor from the replicant where it has room to spare. It
// goes as a disc would, which is far quicker than rw_find_sites, so a route to each is only likely.
bool rw_find_standing_places(const rw_replicant *replicant, float range, rw_buffer *places,
                             rw_error *error);

// Where something might be set down: straight below a point that is an arm's length from `from`.
typedef struct rw_spot_try {
    rw_vec3 from;
    rw_point point;
} rw_spot_try;

typedef struct rw_spot_search {
    float lowest, highest; // over the floor
    float radius;          // that must be level, and free for 0.3 m above
    rw_id support;         // that it must be on; or 0 for any that is fixed
} rw_spot_search;

typedef struct rw_free_spot {
    rw_vec3 position;
    rw_id support;
} rw_free_spot;

// Takes the tries in order, and keeps each that is free and clear of those before. Returns how
// many.
int rw_find_free_spots(const rw_scene *scene, rw_spot_search search, const rw_spot_try *tries,
                       int count, rw_free_spot *spots, int most);

#endif
