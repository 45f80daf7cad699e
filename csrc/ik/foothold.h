// Finding a place for a foot: short of walls, on the ground, and on one stair rather than two.
#ifndef RW_IK_FOOTHOLD_H
#define RW_IK_FOOTHOLD_H

#include "base/pose.h"

typedef struct rw_terrain_hit {
    rw_vec3 point, normal;
} rw_terrain_hit;

// Finds the first surface along a unit direction. A ray ignores what it starts inside.
typedef bool rw_terrain_ray(const void *context, rw_vec3 origin, rw_vec3 direction, float length,
                            rw_terrain_hit *hit);

typedef struct rw_terrain {
    rw_terrain_ray *ground;   // cast only downwards
    rw_terrain_ray *obstacle; // cast only level; NULL where nothing is ever in the way
    const void *context;
    float step_height; // anything higher is an obstacle, and anything deeper a drop
} rw_terrain;

typedef struct rw_foothold {
    rw_vec3 point; // on the sole, under the ankle
    rw_vec3 normal;
    rw_vec3 facing; // a level unit vector
} rw_foothold;

// A level vector turned a quarter to the left.
static inline rw_vec3 rw_left_of(rw_vec3 facing) {
    return rw_v3(-facing.y, facing.x, 0.0f);
}

static inline rw_vec3 rw_facing(float heading) {
    return rw_v3(rw_cos(heading), rw_sin(heading), 0.0f);
}

// Moves `hold` to the nearest place that a body standing at `root` can step to, for a foot `scale`
// times the reference person's. Over a drop the foot stays level with the last ground. Returns
// whether an obstacle moved it; `wall` is set if there is one near, with a level normal.
bool rw_foothold_find(const rw_terrain *terrain, rw_vec3 root, float scale, rw_foothold *hold,
                      rw_terrain_hit *wall);

// How far the foot must move to be clear of a wall's plane, and that move.
float rw_foothold_intrusion(const rw_foothold *hold, float scale, const rw_terrain_hit *wall);
void rw_foothold_back_away(rw_foothold *hold, float scale, const rw_terrain_hit *wall);

// The ground within a step's height of `point`.
bool rw_terrain_near(const rw_terrain *terrain, rw_vec3 point, rw_terrain_hit *hit);

// The ground that carries a foot at `hold`, as it is now. Its point is under the ankle.
bool rw_foothold_feel(const rw_terrain *terrain, const rw_foothold *hold, float scale,
                      rw_terrain_hit *hit);

#endif
