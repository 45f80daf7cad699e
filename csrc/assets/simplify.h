// The same surface in fewer triangles.
#ifndef RW_ASSETS_SIMPLIFY_H
#define RW_ASSETS_SIMPLIFY_H

#include "base/error.h"
#include "base/mesh.h"

// Rewrites `indices` in place, and lowers `*triangle_count`. No vertex moves; those that are left
// out stay within about `tolerance` of the surface, and its open edges stay as near to where they
// were. Triangles are joined only where they share vertices, and may wind either way.
bool rw_simplify(const rw_vec3 *vertices, int vertex_count, uint32_t *indices, int *triangle_count,
                 float tolerance, rw_error *error);

#endif
