// Builds a mesh's tree of boxes.
#ifndef RW_ASSETS_MESH_TREE_H
#define RW_ASSETS_MESH_TREE_H

#include "base/error.h"
#include "base/mesh.h"

// Makes a mesh like `source`, with bounds and a tree, and with its own triangles and colours in
// the tree's order. Free it even after a failure.
bool rw_mesh_tree_build(const rw_mesh *source, int leaf_size, rw_mesh *mesh, rw_error *error);
void rw_mesh_tree_free(rw_mesh *mesh);

#endif
