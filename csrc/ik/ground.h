// The ground, as the IK sees it: a callback, so that it needs no world.
#ifndef RW_IK_GROUND_H
#define RW_IK_GROUND_H

#include "base/vector.h"

typedef struct rw_ground_hit {
    bool found;
    rw_vec3 point, normal; // on the surface; the normal is a unit vector
} rw_ground_hit;

// The first surface that a sphere meets as its centre falls by `depth` from `from`. A radius of 0
// makes it a ray.
typedef rw_ground_hit (*rw_ground_cast)(void *context, rw_vec3 from, float depth, float radius);

typedef struct rw_ground {
    rw_ground_cast cast;
    void *context;
} rw_ground;

static inline rw_ground_hit rw_cast_down(const rw_ground *ground, rw_vec3 from, float depth,
                                         float radius) {
    return ground->cast(ground->context, from, depth, radius);
}

// A level floor is solid all the way down, so it is also found from below.
static inline rw_ground_hit rw_cast_at_level(void *height, rw_vec3 from, float depth,
                                             float radius) {
    float level = height ? *(const float *)height : 0.0f;
    return (rw_ground_hit){from.z - depth - radius <= level, {from.x, from.y, level}, {0, 0, 1}};
}

// A level floor at `*height`, which must outlive it.
static inline rw_ground rw_ground_level(float *height) {
    return (rw_ground){rw_cast_at_level, height};
}

// The floor z = 0.
static inline rw_ground rw_ground_flat(void) {
    return (rw_ground){rw_cast_at_level, 0};
}

#endif
