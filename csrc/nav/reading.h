// How a geodesic and a chart both read the distance at a point from the cells around it.
#ifndef RW_NAV_READING_H
#define RW_NAV_READING_H

#include "nav/goal.h"
#include "nav/map.h"

// The cells lie this many to each side of the point. An open cell beyond a wall is further off.
#define RW_READING_SPAN 2

// Of those, only the ones within this of the least distance are used, so that the answer does not
// depend on how far the field had already spread.
#define RW_READING_WINDOW 0.3f

// Whether the direct distance is the better one: the cells are too coarse so near to the goal, and
// what was read from them shows that nothing is in between.
static inline bool rw_is_close_by(const rw_goal *goal, float direct, float read) {
    return read < direct + RW_CELL_SIZE && direct < goal->radius;
}

#endif
