// The built-in meshes that have normals, which only detailed pictures use.
#ifndef RW_ASSETS_SMOOTH_MESHES_H
#define RW_ASSETS_SMOOTH_MESHES_H

#include "assets/assets.h"

// Returns the memory that the mesh is in, for the caller to free; or NULL.
void *rw_smooth_mesh_init(rw_mesh *mesh, rw_builtin_mesh which);

#endif
