// A draw list's items as rays meet them: each in its own frame, under one tree of boxes.
#ifndef RW_RENDER_FINE_OBSTACLES_H
#define RW_RENDER_FINE_OBSTACLES_H

#include "render/canvas.h"

typedef struct rw_obstacle {
    // A point, less the centre, along these axes is in a frame in which a box or a cylinder goes
    // from -1 to 1, a round shape has a radius of 1, and a mesh is as it is stored.
    rw_vec3 centre;
    rw_axes axes;
    int32_t kind;        // an rw_shape_kind
    float shaft;         // half the length of a capsule's straight part
    const rw_mesh *mesh; // with a tree
    float cutaway;       // a mesh is not there above this height
    int32_t color;       // as in a paint
    bool shows_mesh_colors;
} rw_obstacle;

// A mesh that came without a tree, and its copy that has one.
typedef struct rw_planted {
    const rw_mesh *source;
    rw_mesh mesh;
} rw_planted;

typedef struct rw_obstacles {
    rw_obstacle *items; // in the order of the tree's leaves
    int count;
    rw_mesh tree; // only its nodes and bounds mean anything, and only if there are items
    rw_planted *planted;
    int planted_count;
} rw_obstacles;

// Start it zeroed, and free it even after a failure.
bool rw_obstacles_gather(rw_obstacles *obstacles, rw_canvas *canvas, rw_error *error);
void rw_obstacles_free(rw_obstacles *obstacles);

#endif
