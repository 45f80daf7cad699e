// What terrain.c shares with terrain_mesh.c, which turns triangles into features.
#ifndef RW_NAV_TERRAIN_MESH_H
#define RW_NAV_TERRAIN_MESH_H

#include "nav/terrain.h"

// An edge is probed this far outside it, which steps over cracks.
#define RW_PROBE_OFFSET 0.02f

// So that a step of exactly the body's limit is ground.
#define RW_STEP_TOLERANCE 0.001f

// The arguments of rw_visit_features.
typedef struct rw_viewer {
    const rw_traveller *traveller;
    rw_point centre;
    float radius, level;
    rw_feature_visitor *visit;
    void *context;
} rw_viewer;

// Visits the ledges along an edge that runs anticlockwise round a tread.
void rw_trace_edge(const rw_viewer *view, const rw_feature *tread, rw_point from, rw_point to);

void rw_visit_mesh(const rw_viewer *view, const rw_shape *mesh, rw_id id);

// A mesh has no inside in which a probe could be found to be buried. So this asks whether the way
// from a point on a tread to one just outside it is roofed over, or walled off.
bool rw_is_shut_in(const rw_traveller *traveller, rw_vec3 inside, rw_point outside);

#endif
