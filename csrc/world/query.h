// Questions about a world, which never change a run. Rays and overlaps see solid shapes and
// replicants' parts.
#ifndef RW_WORLD_QUERY_H
#define RW_WORLD_QUERY_H

#include "state/records.h"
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

// Of a body or a replicant.
bool rw_world_pose_of(const rw_world *world, rw_id id, rw_pose *pose, rw_error *error);
bool rw_world_bounds_of(const rw_world *world, rw_id id, rw_bounds *bounds, rw_error *error);

// Fills in what there is to see of the thing that has the sighting's id.
bool rw_world_look_at(const rw_world *world, rw_sighting *sighting, rw_error *error);

#endif
