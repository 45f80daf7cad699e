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
    RW_MESH_BUILTIN_COUNT
} rw_builtin_mesh;

// The caller owns one reference.
rw_assets *rw_assets_create(rw_error *error);
void rw_assets_retain(rw_assets *assets);
void rw_assets_release(rw_assets *assets);

// Valid for as long as the store is.
const rw_mesh *rw_assets_builtin(const rw_assets *assets, rw_builtin_mesh which);

// NULL for the plain one.
const rw_texture *rw_assets_finish(const rw_assets *assets, rw_finish finish);

#endif
