#include "assets/assets.h"

#include <stdlib.h>

#include "base/memory.h"

enum {
    BOX_VERTICES = 8,
    BOX_TRIANGLES = 12,
    RING_SEGMENTS = 32, // around the axis
    RING_SIDES = 6,     // around the tube
    RING_VERTICES = RING_SEGMENTS * RING_SIDES,
    RING_TRIANGLES = 2 * RING_VERTICES
};

#define RING_TUBE_RADIUS 0.045f

struct rw_assets {
    rw_references references;
    rw_mesh builtins[RW_MESH_BUILTIN_COUNT];
    rw_texture finishes[RW_FINISH_COUNT];
    rw_vec3 box_vertices[BOX_VERTICES], ring_vertices[RING_VERTICES];
    uint32_t box_indices[3 * BOX_TRIANGLES], ring_indices[3 * RING_TRIANGLES];
};

static rw_mesh make_mesh(const rw_vec3 *vertices, int vertex_count, const uint32_t *indices,
                         int triangle_count) {
    rw_bounds bounds = rw_bounds_empty();
    for (int i = 0; i < vertex_count; i++) {
        bounds = rw_bounds_with(bounds, vertices[i]);
    }
    return (rw_mesh){vertices, indices, vertex_count, triangle_count, .bounds = bounds};
}

// Writes two triangles and returns the place after them.
static uint32_t *add_quad(uint32_t *indices, const int corners[4]) {
    static const int order[] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < RW_COUNT_OF(order); i++) {
        *indices++ = (uint32_t)corners[order[i]];
    }
    return indices;
}

static rw_mesh build_box(rw_vec3 *vertices, uint32_t *indices) {
    static const int faces[][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                   {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (int i = 0; i < BOX_VERTICES; i++) {
        vertices[i] = rw_v3(i & 1 ? 1.0f : -1.0f, i & 2 ? 1.0f : -1.0f, i & 4 ? 1.0f : -1.0f);
    }
    uint32_t *next = indices;
    for (int i = 0; i < RW_COUNT_OF(faces); i++) {
        next = add_quad(next, faces[i]);
    }
    return make_mesh(vertices, BOX_VERTICES, indices, BOX_TRIANGLES);
}

static int ring_index(int segment, int side) {
    return side % RING_SIDES * RING_SEGMENTS + segment % RING_SEGMENTS;
}

static rw_vec3 ring_vertex(int segment, int side) {
    float around_axis = 2.0f * RW_PI * (float)segment / RING_SEGMENTS;
    float around_tube = 2.0f * RW_PI * (float)side / RING_SIDES;
    float radius = 1.0f - RING_TUBE_RADIUS * (1.0f - rw_cos(around_tube));
    return rw_v3(radius * rw_cos(around_axis), radius * rw_sin(around_axis),
                 RING_TUBE_RADIUS * rw_sin(around_tube));
}

// Consecutive triangles face nearly the same way, so a renderer can cull them in batches.
static rw_mesh build_ring(rw_vec3 *vertices, uint32_t *indices) {
    uint32_t *next = indices;
    for (int side = 0; side < RING_SIDES; side++) {
        for (int segment = 0; segment < RING_SEGMENTS; segment++) {
            vertices[ring_index(segment, side)] = ring_vertex(segment, side);
            const int corners[] = {ring_index(segment, side), ring_index(segment + 1, side),
                                   ring_index(segment + 1, side + 1),
                                   ring_index(segment, side + 1)};
            next = add_quad(next, corners);
        }
    }
    return make_mesh(vertices, RING_VERTICES, indices, RING_TRIANGLES);
}

rw_assets *rw_assets_create(rw_error *error) {
    rw_assets *assets = calloc(1, sizeof *assets);
    if (assets == NULL) {
        rw_fail_memory(error);
        return NULL;
    }
    atomic_init(&assets->references, 1);
    assets->builtins[RW_MESH_BOX] = build_box(assets->box_vertices, assets->box_indices);
    assets->builtins[RW_MESH_RING] = build_ring(assets->ring_vertices, assets->ring_indices);
    for (int finish = RW_FINISH_PLAIN + 1; finish < RW_FINISH_COUNT; finish++) {
        if (!rw_finish_init(&assets->finishes[finish], (rw_finish)finish, error)) {
            rw_assets_release(assets);
            return NULL;
        }
    }
    return assets;
}

void rw_assets_retain(rw_assets *assets) {
    rw_references_add(&assets->references);
}

void rw_assets_release(rw_assets *assets) {
    if (assets != NULL && rw_references_drop(&assets->references)) {
        for (int finish = 0; finish < RW_FINISH_COUNT; finish++) {
            rw_texture_free(&assets->finishes[finish]);
        }
        free(assets);
    }
}

const rw_mesh *rw_assets_builtin(const rw_assets *assets, rw_builtin_mesh which) {
    return &assets->builtins[which];
}

const rw_texture *rw_assets_finish(const rw_assets *assets, rw_finish finish) {
    return finish != RW_FINISH_PLAIN ? &assets->finishes[finish] : NULL;
}
