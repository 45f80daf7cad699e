// Triangles, and the tree of boxes that finds those near a place.
#ifndef RW_BASE_MESH_H
#define RW_BASE_MESH_H

#include <stddef.h>
#include <stdint.h>

#include "base/bounds.h"

// No tree is deeper, so a walk's stack has a fixed size.
#define RW_MAX_TREE_DEPTH 64

typedef struct rw_color {
    uint8_t red, green, blue; // sRGB
} rw_color;

// A place on a texture, in its sides. As in glTF, v = 0 is the picture's first row.
typedef struct rw_uv {
    float u, v;
} rw_uv;

#define RW_INFLUENCES 4
#define RW_FULL_WEIGHT 255
#define RW_MAX_SKIN_BONES 256

// The bones that a vertex follows, strongest first. The weights add up to RW_FULL_WEIGHT.
typedef struct rw_influence {
    uint8_t bones[RW_INFLUENCES], weights[RW_INFLUENCES];
} rw_influence;

// A leaf has `count` triangles from `first`. Any other has no count, and two children from there.
typedef struct rw_mesh_node {
    rw_bounds bounds;
    int32_t first, count;
} rw_mesh_node;

// A built-in mesh has only the first five members. It fits the cube from -1 to 1, and is seen only
// from the side on which its triangles wind anticlockwise. A user's has two sides.
typedef struct rw_mesh {
    const rw_vec3 *vertices;
    const uint32_t *indices; // three a triangle
    int vertex_count, triangle_count;
    rw_bounds bounds;
    const rw_mesh_node *nodes; // the root is first
    const rw_color *colors;    // one a triangle, or NULL
    // The same surface in fewer triangles: for what touches it, and for plans of routes.
    const struct rw_mesh *solid, *coarse;
    uint64_t digest; // of its asset

    // These are only for looking at, and any may be NULL. The first three have one for each vertex.
    const rw_vec3 *normals; // of unit length; without them it is flat shaded
    const rw_uv *uvs;
    const rw_influence *influences; // they make it a skin, which has no tree and two sides
    const uint8_t *parts;           // for each triangle of a skin, as in rw_draw_item
    int bone_count;                 // more than any that an influence names
} rw_mesh;

typedef struct rw_triangle {
    rw_vec3 corners[3];
} rw_triangle;

static inline rw_triangle rw_triangle_of(const rw_vec3 *vertices, const uint32_t indices[3]) {
    rw_triangle triangle = {{vertices[indices[0]], vertices[indices[1]], vertices[indices[2]]}};
    return triangle;
}

static inline rw_triangle rw_mesh_triangle(const rw_mesh *mesh, int index) {
    return rw_triangle_of(mesh->vertices, &mesh->indices[3 * (size_t)index]);
}

// Its normal, times twice its area.
static inline rw_vec3 rw_triangle_cross(const rw_triangle *triangle) {
    const rw_vec3 *at = triangle->corners;
    return rw_cross(rw_sub(at[1], at[0]), rw_sub(at[2], at[0]));
}

static inline rw_bounds rw_triangle_bounds(const rw_triangle *triangle) {
    rw_bounds first = {triangle->corners[0], triangle->corners[0]};
    return rw_bounds_with(rw_bounds_with(first, triangle->corners[1]), triangle->corners[2]);
}

#ifdef __cplusplus
extern "C" {
#endif

rw_vec3 rw_triangle_nearest(const rw_triangle *triangle, rw_vec3 point);

// Keeps the part of a convex polygon that is no further than `level` along `outward`, and returns
// its number of corners. `kept` has room for twice as many, in case rounding has bent it.
int rw_cut_polygon(const rw_vec3 *corners, int count, rw_vec3 outward, float level, rw_vec3 *kept);

typedef void rw_triangle_visitor(void *context, const rw_triangle *triangle);

// These need a tree. The first visits each triangle whose box meets the region.
void rw_mesh_visit(const rw_mesh *mesh, rw_bounds region, rw_triangle_visitor *visit,
                   void *context);
rw_vec3 rw_mesh_extreme(const rw_mesh *mesh, rw_vec3 direction);

#ifdef __cplusplus
}
#endif

#endif
