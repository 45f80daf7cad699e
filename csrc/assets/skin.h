// Skinning: a mesh whose vertices follow bones, each by a blend of up to four.
#ifndef RW_ASSETS_SKIN_H
#define RW_ASSETS_SKIN_H

#include "base/mesh.h"
#include "base/pose.h"

// Writes where each vertex of a mesh with influences is, and its unit normal if the mesh has
// normals. A bone's pose takes the mesh, once it has been scaled, to where that bone has it now;
// there must be mesh->bone_count of them. Returns the bounds of the result.
rw_bounds rw_skin_pose(const rw_mesh *mesh, float scale, const rw_pose *bones, rw_vec3 *vertices,
                       rw_vec3 *normals);

#endif
