#include "assets/assets.h"

#include <stdlib.h>

#include "assets/smooth_meshes.h"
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

// What is made on first use.
typedef struct stores {
    _Atomic(rw_texture *) finishes[RW_FINISH_COUNT];
    _Atomic(void *) shelves[RW_SHELF_COUNT];
} stores;

struct rw_assets {
    rw_references references;
    rw_mesh builtins[RW_MESH_BUILTIN_COUNT];
    void *blocks[RW_MESH_BUILTIN_COUNT]; // of the smooth ones
    rw_texture blank;
    stores *later;
    rw_vec3 box_vertices[BOX_VERTICES], ring_vertices[RING_VERTICES];
    uint32_t box_indices[3 * BOX_TRIANGLES], ring_indices[3 * RING_TRIANGLES];
};

static rw_mesh make_mesh(const rw_vec3 *vertices, int vertex_count, const uint32_t *indices,
                         int triangle_count) {
    rw_bounds bounds = rw_bounds_of_points(vertices, vertex_count);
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
    assets->later = calloc(1, sizeof *assets->later);
    bool is_whole = assets->later != NULL &&
                    rw_texture_init(&assets->blank, &(rw_color){255, 255, 255}, 1, 1, error);
    for (int mesh = RW_MESH_TYRE; mesh < RW_MESH_BUILTIN_COUNT && is_whole; mesh++) {
        assets->blocks[mesh] = rw_smooth_mesh_init(&assets->builtins[mesh], (rw_builtin_mesh)mesh);
        is_whole = assets->blocks[mesh] != NULL;
    }
    if (!is_whole) {
        rw_fail_memory(error);
        rw_assets_release(assets);
        return NULL;
    }
    return assets;
}

static void destroy_finish(rw_texture *finish) {
    if (finish != NULL) {
        rw_texture_free(finish);
        free(finish);
    }
}

static void destroy_stores(stores *later) {
    for (int finish = 0; finish < RW_FINISH_COUNT && later != NULL; finish++) {
        destroy_finish(later->finishes[finish]);
    }
    for (int shelf = 0; shelf < RW_SHELF_COUNT && later != NULL; shelf++) {
        free(later->shelves[shelf]);
    }
    free(later);
}

void rw_assets_retain(rw_assets *assets) {
    rw_references_add(&assets->references);
}

void rw_assets_release(rw_assets *assets) {
    if (assets != NULL && rw_references_drop(&assets->references)) {
        for (int mesh = 0; mesh < RW_MESH_BUILTIN_COUNT; mesh++) {
            free(assets->blocks[mesh]);
        }
        destroy_stores(assets->later);
        rw_texture_free(&assets->blank);
        free(assets);
    }
}

const rw_mesh *rw_assets_builtin(const rw_assets *assets, rw_builtin_mesh which) {
    return &assets->builtins[which];
}

const rw_texture *rw_assets_finish(const rw_assets *assets, rw_finish finish) {
    rw_texture *kept = atomic_load(&assets->later->finishes[finish]);
    if (kept != NULL || finish == RW_FINISH_PLAIN) {
        return kept;
    }
    rw_error error;
    rw_texture *made = calloc(1, sizeof *made);
    if (made != NULL && rw_finish_init(made, finish, &error) &&
        atomic_compare_exchange_strong(&assets->later->finishes[finish], &kept, made)) {
        return made;
    }
    destroy_finish(made);
    return kept != NULL ? kept : &assets->blank;
}

const void *rw_assets_shelved(const rw_assets *assets, int shelf) {
    return atomic_load(&assets->later->shelves[shelf]);
}

const void *rw_assets_shelve(const rw_assets *assets, int shelf, void *block) {
    void *kept = NULL;
    if (atomic_compare_exchange_strong(&assets->later->shelves[shelf], &kept, block)) {
        return block;
    }
    free(block);
    return kept;
}
