#include "assets/asset.h"

#include <stdlib.h>
#include <string.h>

#include "assets/hull_faces.h"
#include "assets/mesh_tree.h"
#include "base/check.h"
#include "base/digest.h"
#include "base/memory.h"

// The most triangles in a leaf. Drawing takes many at once, and contacts take them one by one.
enum {
    DRAWN_LEAF = 48,
    SOLID_LEAF = 4
};

static const size_t item_sizes[RW_SECTION_COUNT] = {[RW_SECTION_VERTICES] = sizeof(rw_vec3),
                                                    [RW_SECTION_TRIANGLES] = 3 * sizeof(uint32_t),
                                                    [RW_SECTION_COLORS] = sizeof(rw_color),
                                                    [RW_SECTION_SOLID] = 3 * sizeof(uint32_t),
                                                    [RW_SECTION_COARSE] = 3 * sizeof(uint32_t)};

struct rw_asset {
    rw_references references;
    uint64_t digest;
    unsigned char *block;
    size_t size;
    const void *sections[RW_SECTION_COUNT];
    int counts[RW_SECTION_COUNT];
    rw_shape shape;
    rw_mesh drawn, solid, coarse;
    rw_hull hull;
};

static bool fail_damaged(rw_error *error, const char *what) {
    return RW_FAIL(error, RW_ERROR_INVALID, "a mesh is damaged: %s", what);
}

static bool find_sections(rw_asset *asset, rw_asset_header *header, rw_error *error) {
    if (asset->size < sizeof *header) {
        return fail_damaged(error, "it is cut off");
    }
    memcpy(header, asset->block, sizeof *header);
    if (header->format != RW_ASSET_FORMAT || header->kind >= RW_ASSET_KIND_COUNT ||
        header->section_count > RW_SECTION_COUNT) {
        return RW_FAIL(error, RW_ERROR_INVALID, "these bytes are not a mesh of this version");
    }
    size_t at = sizeof *header + header->section_count * sizeof(uint32_t);
    for (size_t i = 0; i < header->section_count && at <= asset->size; i++) {
        uint32_t count = 0;
        memcpy(&count, asset->block + sizeof *header + i * sizeof count, sizeof count);
        if (count > (i == RW_SECTION_VERTICES ? 3 : 1) * (uint32_t)RW_MAX_TRIANGLES) {
            return RW_FAIL(error, RW_ERROR_INVALID, "a mesh may have at most %d triangles",
                           RW_MAX_TRIANGLES);
        }
        asset->sections[i] = count > 0 ? asset->block + at : NULL;
        asset->counts[i] = (int)count;
        at += (count * item_sizes[i] + 3) / 4 * 4;
    }
    return at == asset->size || fail_damaged(error, "its sections do not add up");
}

static bool are_indices_in_range(const rw_asset *asset, rw_section section) {
    const uint32_t *indices = asset->sections[section];
    bool in_range = true;
    for (int i = 0; i < 3 * asset->counts[section]; i++) {
        in_range &= indices[i] < (uint32_t)asset->counts[RW_SECTION_VERTICES];
    }
    return in_range;
}

static bool check_sections(const rw_asset *asset, rw_error *error) {
    const rw_vec3 *vertices = asset->sections[RW_SECTION_VERTICES];
    int triangles = asset->counts[RW_SECTION_TRIANGLES], colors = asset->counts[RW_SECTION_COLORS];
    for (int i = 0; i < asset->counts[RW_SECTION_VERTICES]; i++) {
        if (!rw_check_position(vertices[i], "each vertex of a mesh", error)) {
            return false;
        }
    }
    if (triangles == 0 || (colors != 0 && colors != triangles)) {
        return fail_damaged(error, "it has no triangles, or not a colour for each");
    }
    return (are_indices_in_range(asset, RW_SECTION_TRIANGLES) &&
            are_indices_in_range(asset, RW_SECTION_SOLID) &&
            are_indices_in_range(asset, RW_SECTION_COARSE)) ||
           fail_damaged(error, "a triangle has a corner that is not among its vertices");
}

static rw_mesh mesh_in(const rw_asset *asset, rw_section section) {
    return (rw_mesh){.vertices = asset->sections[RW_SECTION_VERTICES],
                     .indices = asset->sections[section],
                     .vertex_count = asset->counts[RW_SECTION_VERTICES],
                     .triangle_count = asset->counts[section]};
}

static bool build_mesh(rw_asset *asset, rw_error *error) {
    bool has_solid = asset->counts[RW_SECTION_SOLID] > 0;
    bool has_coarse = asset->counts[RW_SECTION_COARSE] > 0;
    rw_mesh drawn = mesh_in(asset, RW_SECTION_TRIANGLES);
    rw_mesh solid = has_solid ? mesh_in(asset, RW_SECTION_SOLID) : drawn;
    rw_mesh coarse = mesh_in(asset, RW_SECTION_COARSE);
    drawn.colors = asset->sections[RW_SECTION_COLORS];
    drawn.solid = &asset->solid;
    drawn.coarse = has_coarse ? &asset->coarse : &asset->solid;
    drawn.digest = asset->digest;
    if (!rw_mesh_tree_build(&drawn, DRAWN_LEAF, &asset->drawn, error) ||
        !rw_mesh_tree_build(&solid, SOLID_LEAF, &asset->solid, error) ||
        (has_coarse && !rw_mesh_tree_build(&coarse, SOLID_LEAF, &asset->coarse, error))) {
        return false;
    }
    rw_bounds bounds = rw_bounds_union(asset->drawn.bounds, asset->solid.bounds);
    asset->shape = rw_box((rw_vec3){0}, rw_bounds_reach(bounds));
    asset->shape.kind = RW_SHAPE_MESH;
    asset->shape.mesh = &asset->drawn;
    return true;
}

static bool build_hull(rw_asset *asset, rw_error *error) {
    rw_mesh surface = mesh_in(asset, RW_SECTION_TRIANGLES);
    rw_bounds bounds = rw_bounds_empty();
    for (int i = 0; i < surface.vertex_count; i++) {
        bounds = rw_bounds_with(bounds, surface.vertices[i]);
    }
    asset->shape = rw_box((rw_vec3){0}, rw_bounds_reach(bounds));
    asset->shape.kind = RW_SHAPE_HULL;
    asset->shape.hull = &asset->hull;
    return rw_hull_build(&surface, &asset->hull, error);
}

rw_asset *rw_asset_create(const void *block, size_t size, rw_error *error) {
    rw_asset *asset = calloc(1, sizeof *asset);
    if (asset == NULL) {
        rw_fail_memory(error);
        return NULL;
    }
    atomic_init(&asset->references, 1);
    asset->digest = rw_digest(0, block, size) | 1U;
    asset->size = size;
    asset->block = rw_duplicate(block, size, error);
    rw_asset_header header;
    if (asset->block == NULL || !find_sections(asset, &header, error) ||
        !check_sections(asset, error) ||
        !(header.kind == RW_ASSET_MESH ? build_mesh : build_hull)(asset, error)) {
        rw_asset_release(asset);
        return NULL;
    }
    return asset;
}

void rw_asset_retain(rw_asset *asset) {
    rw_references_add(&asset->references);
}

void rw_asset_release(rw_asset *asset) {
    if (asset != NULL && rw_references_drop(&asset->references)) {
        rw_mesh_tree_free(&asset->drawn);
        rw_mesh_tree_free(&asset->solid);
        rw_mesh_tree_free(&asset->coarse);
        rw_hull_free(&asset->hull);
        free(asset->block);
        free(asset);
    }
}

uint64_t rw_asset_digest(const rw_asset *asset) {
    return asset->digest;
}

const void *rw_asset_block(const rw_asset *asset, size_t *size) {
    *size = asset->size;
    return asset->block;
}

rw_shape rw_asset_shape(const rw_asset *asset) {
    return asset->shape;
}

rw_asset *rw_asset_of_mesh(const rw_mesh *mesh) {
    return (void *)((char *)mesh - offsetof(rw_asset, drawn));
}
