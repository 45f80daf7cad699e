// Boxes along the axes.
#ifndef RW_BASE_BOUNDS_H
#define RW_BASE_BOUNDS_H

#include "base/vector.h"

typedef struct rw_bounds {
    rw_vec3 low, high;
} rw_bounds;

static inline rw_bounds rw_bounds_around(rw_vec3 centre, rw_vec3 half) {
    rw_bounds bounds = {rw_sub(centre, half), rw_add(centre, half)};
    return bounds;
}

// Contains nothing, and leaves any box unchanged in a union.
static inline rw_bounds rw_bounds_empty(void) {
    rw_bounds bounds = {{1e30f, 1e30f, 1e30f}, {-1e30f, -1e30f, -1e30f}};
    return bounds;
}

static inline rw_bounds rw_bounds_union(rw_bounds a, rw_bounds b) {
    rw_bounds bounds = {rw_min_each(a.low, b.low), rw_max_each(a.high, b.high)};
    return bounds;
}

static inline rw_bounds rw_bounds_grow(rw_bounds bounds, float margin) {
    rw_vec3 all = rw_v3(margin, margin, margin);
    rw_bounds grown = {rw_sub(bounds.low, all), rw_add(bounds.high, all)};
    return grown;
}

static inline rw_vec3 rw_bounds_centre(rw_bounds bounds) {
    return rw_lerp(bounds.low, bounds.high, 0.5f);
}

static inline bool rw_bounds_overlap(const rw_bounds *a, const rw_bounds *b) {
    // Heights first: in a room, they part most pairs.
    return a->low.z <= b->high.z && b->low.z <= a->high.z && a->low.x <= b->high.x &&
           b->low.x <= a->high.x && a->low.y <= b->high.y && b->low.y <= a->high.y;
}

static inline rw_bounds rw_bounds_with(rw_bounds bounds, rw_vec3 point) {
    rw_bounds wider = {rw_min_each(bounds.low, point), rw_max_each(bounds.high, point)};
    return wider;
}

static inline rw_bounds rw_bounds_of_points(const rw_vec3 *points, int count) {
    rw_bounds bounds = rw_bounds_empty();
    for (int i = 0; i < count; i++) {
        bounds = rw_bounds_with(bounds, points[i]);
    }
    return bounds;
}

// Half extents of the least box about the origin that holds them.
static inline rw_vec3 rw_bounds_reach(rw_bounds bounds) {
    return rw_max_each(rw_negate(bounds.low), bounds.high);
}

#endif
