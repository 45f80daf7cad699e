// The built-in meshes and textures. They never change once made, so any number of worlds and
// threads share them.
#ifndef RW_ASSETS_ASSETS_H
#define RW_ASSETS_ASSETS_H

#include "assets/finishes.h"
#include "base/shape.h"

typedef struct rw_assets rw_assets;

typedef enum rw_builtin_mesh {
    RW_MESH_BOX,
    RW_MESH_RING, // a thin torus about Z, for tyres and push rims; its tube is 0.09 thick
    // The rest have normals.
    RW_MESH_TYRE,        // a finer one, whose tube fills the cube's height
    RW_MESH_DOUGHNUT,    // likewise, and fatter
    RW_MESH_ROUNDED_BOX, // this and the next look best when they are thinnest along Z
    RW_MESH_CUSHION,
    RW_MESH_TAPER,
    RW_MESH_PLEATS,
    RW_MESH_LEAVES,
    RW_MESH_BUILTIN_COUNT
} rw_builtin_mesh;

// The radius of RW_MESH_TYRE's tube, over its whole radius.
#define RW_TYRE_TUBE 0.04f

#define RW_SHELF_COUNT 32

// The caller owns one reference.
rw_assets *rw_assets_create(rw_error *error);
void rw_assets_retain(rw_assets *assets);
void rw_assets_release(rw_assets *assets);

// Valid for as long as the store is.
const rw_mesh *rw_assets_builtin(const rw_assets *assets, rw_builtin_mesh which);

// NULL for the plain one. Each is painted when it is first asked for, and is blank if memory has
// run out.
const rw_texture *rw_assets_finish(const rw_assets *assets, rw_finish finish);

// A shelf keeps one block that is costly to make and may never be needed. NULL while it is empty.
const void *rw_assets_shelved(const rw_assets *assets, int shelf);

// Takes a block from malloc. Returns the one that is kept, which another thread may have made.
const void *rw_assets_shelve(const rw_assets *assets, int shelf, void *block);

#endif
