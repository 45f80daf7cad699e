// Rays and overlaps. They see solid shapes and replicants' parts, and never change a run.
#ifndef RW_WORLD_QUERY_H
#define RW_WORLD_QUERY_H

#include "world/world.h"

typedef struct rw_world_hit {
    rw_id id; // 0 if nothing was hit
    int part; // of a replicant; -1 for a body
    float distance;
    rw_vec3 position, normal;
} rw_world_hit;

// The ray's direction may have any length but zero. It passes through `ignored`, which may be 0,
// and out of any shape that it starts in.
bool rw_world_raycast(const rw_world *world, rw_ray ray, rw_id ignored, rw_world_hit *hit,
                      rw_error *error);

typedef void rw_id_visitor(void *context, rw_id id);

// Visits once each body that the shape touches, and then each replicant.
bool rw_world_overlap(const rw_world *world, rw_shape shape, rw_id_visitor *visit, void *context,
                      rw_error *error);

#endif
