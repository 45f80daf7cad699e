// Shapes as a plan sees them: a rounded rectangle on the floor, and the heights that it spans.
#ifndef RW_NAV_OUTLINE_H
#define RW_NAV_OUTLINE_H

#include "base/shape.h"

typedef struct rw_point {
    float x, y;
} rw_point;

// All that is within `radius` of a rectangle, which may be as thin as a line or a point.
typedef struct rw_outline {
    rw_point centre;
    rw_point axis; // of unit length: the way that half.x lies
    rw_point half;
    float radius;
    float low, high;
} rw_outline;

static inline rw_point rw_point_of(rw_vec3 vector) {
    return (rw_point){vector.x, vector.y};
}

static inline rw_vec3 rw_point_at(rw_point point, float height) {
    return rw_v3(point.x, point.y, height);
}

static inline float rw_apart(rw_point a, rw_point b) {
    return sqrtf((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static inline rw_point rw_point_turned(rw_point point, rw_point axis) {
    return (rw_point){point.x * axis.x - point.y * axis.y, point.x * axis.y + point.y * axis.x};
}

// From a frame at `origin` whose X is `axis`, and back into it.
static inline rw_point rw_point_from(rw_point origin, rw_point axis, rw_point point) {
    rw_point turned = rw_point_turned(point, axis);
    return (rw_point){origin.x + turned.x, origin.y + turned.y};
}

static inline rw_point rw_point_into(rw_point origin, rw_point axis, rw_point point) {
    return rw_point_turned((rw_point){point.x - origin.x, point.y - origin.y},
                           (rw_point){axis.x, -axis.y});
}

// Negative inside.
static inline float rw_outline_distance(const rw_outline *outline, rw_point point) {
    rw_point own = rw_point_into(outline->centre, outline->axis, point);
    float x = fabsf(own.x) - outline->half.x, y = fabsf(own.y) - outline->half.y;
    return (x > 0.0f && y > 0.0f ? sqrtf(x * x + y * y) : rw_max(x, y)) - outline->radius;
}

// The point itself, if it is inside.
rw_point rw_outline_nearest(const rw_outline *outline, rw_point point);

// Between two outlines, whatever their heights; negative for an overlap. A result of `limit` or
// more says only that they are at least that far apart.
float rw_outline_gap(const rw_outline *a, const rw_outline *b, float limit);

// It is exact for a primitive that stands upright or lies flat, and otherwise a little too large.
rw_outline rw_outline_of(const rw_shape *shape);

rw_outline rw_outline_of_bounds(rw_bounds bounds);
rw_outline rw_outline_of_line(rw_point from, rw_point to, float low, float high);

#endif
