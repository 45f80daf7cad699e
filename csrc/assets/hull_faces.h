// Works out a hull's faces and mass from the triangles of its surface.
#ifndef RW_ASSETS_HULL_FACES_H
#define RW_ASSETS_HULL_FACES_H

#include "base/error.h"
#include "base/hull.h"
#include "base/mesh.h"

// The triangles may wind either way, and must surround the origin. The hull uses the surface's
// vertices. Free it even after a failure.
bool rw_hull_build(const rw_mesh *surface, rw_hull *hull, rw_error *error);
void rw_hull_free(rw_hull *hull);

#endif
