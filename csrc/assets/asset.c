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
                                                    [RW_SECTION_COARSE] = 3 * sizeof(uint32_t),
                                                    [RW_SECTION_NORMALS] = sizeof(rw_vec3),
                                                    [RW_SECTION_UVS] = sizeof(rw_uv),
                                                    [RW_SECTION_SIDES] = sizeof(uint32_t),
                                                    [RW_SECTION_TEXELS] = sizeof(rw_color),
                                                    [RW_SECTION_INFLUENCES] = sizeof(rw_influence),
                                                    [RW_SECTION_PARTS] = 1,
                                                    [RW_SECTION_NOTES] = sizeof(uint32_t),
                                                    [RW_SECTION_MEMBER_SIZES] = sizeof(uint32_t),
                                                    [RW_SECTION_MEMBERS] = sizeof(uint32_t)};

#define MOST_MEMBERS 1024
#define MOST_BUNDLED_BYTES (1U << 28U)

// Texture coordinates beyond this would have no fraction left, and would overflow as texels.
#define FURTHEST_UV 1e5f

struct rw_asset {
    rw_references references;
    uint64_t digest;
    rw_asset_kind kind;
    unsigned char *block;
    size_t size;
    const void *sections[RW_SECTION_COUNT];
    int counts[RW_SECTION_COUNT];
    rw_shape shape;
    rw_mesh drawn, solid, coarse, skin;
    rw_hull hull;
    rw_texture texture;
    rw_asset **members;
    int member_count;
};

static bool fail_damaged(rw_error *error, const char *what) {
    return RW_FAIL(error, RW_ERROR_INVALID, "a mesh is damaged: %s", what);
}

static uint32_t most_items(size_t section) {
    if (section == RW_SECTION_TEXELS) {
        return 1U << 2U * RW_MAX_TEXTURE_BITS;
    }
    if (section == RW_SECTION_MEMBERS) {
        return MOST_BUNDLED_BYTES / sizeof(uint32_t);
    }
    bool is_per_vertex = section == RW_SECTION_VERTICES || section == RW_SECTION_NORMALS ||
                         section == RW_SECTION_UVS || section == RW_SECTION_INFLUENCES;
    return (is_per_vertex ? 3 : 1) * (uint32_t)RW_MAX_TRIANGLES;
}

static bool find_sections(rw_asset *asset, rw_error *error) {
    rw_asset_header header;
    if (asset->size < sizeof header) {
        return fail_damaged(error, "it is cut off");
    }
    memcpy(&header, asset->block, sizeof header);
    if (header.format != RW_ASSET_FORMAT || header.kind >= RW_ASSET_KIND_COUNT ||
        header.section_count > RW_SECTION_COUNT) {
        return RW_FAIL(error, RW_ERROR_INVALID, "these bytes are not a mesh of this version");
    }
    asset->kind = (rw_asset_kind)header.kind;
    size_t at = sizeof header + header.section_count * sizeof(uint32_t);
    for (size_t i = 0; i < header.section_count && at <= asset->size; i++) {
        uint32_t count = 0;
        memcpy(&count, asset->block + sizeof header + i * sizeof count, sizeof count);
        if (count > most_items(i)) {
            return RW_FAIL(error, RW_ERROR_INVALID,
                           "a mesh may have at most %d triangles, and a texture %d texels a side",
                           RW_MAX_TRIANGLES, 1 << RW_MAX_TEXTURE_BITS);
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

static bool has_none_or(const rw_asset *asset, rw_section section, rw_section one_each_of) {
    return asset->counts[section] == 0 || asset->counts[section] == asset->counts[one_each_of];
}

static bool check_surface(const rw_asset *asset, rw_error *error) {
    const rw_vec3 *normals = asset->sections[RW_SECTION_NORMALS];
    const rw_uv *uvs = asset->sections[RW_SECTION_UVS];
    bool is_sound = has_none_or(asset, RW_SECTION_NORMALS, RW_SECTION_VERTICES) &&
                    has_none_or(asset, RW_SECTION_UVS, RW_SECTION_VERTICES);
    for (int i = 0; i < asset->counts[RW_SECTION_NORMALS]; i++) {
        is_sound &= fabsf(rw_dot(normals[i], normals[i]) - 1.0f) < 0.01f;
    }
    for (int i = 0; i < asset->counts[RW_SECTION_UVS]; i++) {
        is_sound &= fabsf(uvs[i].u) <= FURTHEST_UV && fabsf(uvs[i].v) <= FURTHEST_UV;
    }
    return is_sound || fail_damaged(error, "its normals or texture coordinates are not sound");
}

static bool check_sections(const rw_asset *asset, rw_error *error) {
    const rw_vec3 *vertices = asset->sections[RW_SECTION_VERTICES];
    for (int i = 0; i < asset->counts[RW_SECTION_VERTICES]; i++) {
        if (!rw_check_position(vertices[i], "each vertex of a mesh", error)) {
            return false;
        }
    }
    if (asset->counts[RW_SECTION_TRIANGLES] == 0 ||
        !has_none_or(asset, RW_SECTION_COLORS, RW_SECTION_TRIANGLES)) {
        return fail_damaged(error, "it has no triangles, or not a colour for each");
    }
    if (!check_surface(asset, error)) {
        return false;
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

static rw_mesh drawn_mesh_in(const rw_asset *asset) {
    rw_mesh drawn = mesh_in(asset, RW_SECTION_TRIANGLES);
    drawn.colors = asset->sections[RW_SECTION_COLORS];
    drawn.normals = asset->sections[RW_SECTION_NORMALS];
    drawn.uvs = asset->sections[RW_SECTION_UVS];
    drawn.digest = asset->digest;
    return drawn;
}

static bool build_mesh(rw_asset *asset, rw_error *error) {
    bool has_solid = asset->counts[RW_SECTION_SOLID] > 0;
    bool has_coarse = asset->counts[RW_SECTION_COARSE] > 0;
    rw_mesh drawn = drawn_mesh_in(asset);
    rw_mesh solid = mesh_in(asset, has_solid ? RW_SECTION_SOLID : RW_SECTION_TRIANGLES);
    rw_mesh coarse = mesh_in(asset, RW_SECTION_COARSE);
    drawn.solid = &asset->solid;
    drawn.coarse = has_coarse ? &asset->coarse : &asset->solid;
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
    asset->shape = rw_box(
        (rw_vec3){0}, rw_bounds_reach(rw_bounds_of_points(surface.vertices, surface.vertex_count)));
    asset->shape.kind = RW_SHAPE_HULL;
    asset->shape.hull = &asset->hull;
    return rw_hull_build(&surface, &asset->hull, error);
}

static bool is_sound_influence(rw_influence influence) {
    int total = influence.weights[0];
    bool is_in_order = true;
    for (int i = 1; i < RW_INFLUENCES; i++) {
        total += influence.weights[i];
        is_in_order &= influence.weights[i] <= influence.weights[i - 1];
    }
    return is_in_order && total == RW_FULL_WEIGHT;
}

static bool build_skin(rw_asset *asset, rw_error *error) {
    rw_mesh *skin = &asset->skin;
    *skin = drawn_mesh_in(asset);
    skin->influences = asset->sections[RW_SECTION_INFLUENCES];
    skin->parts = asset->sections[RW_SECTION_PARTS];
    skin->bounds = rw_bounds_of_points(skin->vertices, skin->vertex_count);
    bool is_sound = asset->counts[RW_SECTION_INFLUENCES] == skin->vertex_count &&
                    has_none_or(asset, RW_SECTION_PARTS, RW_SECTION_TRIANGLES);
    for (int i = 0; i < skin->vertex_count && is_sound; i++) {
        is_sound = is_sound_influence(skin->influences[i]);
        for (int j = 0; j < RW_INFLUENCES; j++) {
            int needed = skin->influences[i].bones[j] + 1;
            skin->bone_count = needed > skin->bone_count ? needed : skin->bone_count;
        }
    }
    return is_sound || fail_damaged(error, "its weights or body parts are not sound");
}

static bool build_texture(rw_asset *asset, rw_error *error) {
    const uint32_t *sides = asset->sections[RW_SECTION_SIDES];
    uint64_t texels = (uint64_t)asset->counts[RW_SECTION_TEXELS];
    if (asset->counts[RW_SECTION_SIDES] != 2 || texels == 0 ||
        (uint64_t)sides[0] * sides[1] != texels) {
        return fail_damaged(error, "its texture does not fill its sides");
    }
    return rw_texture_init(&asset->texture, asset->sections[RW_SECTION_TEXELS], (int)sides[0],
                           (int)sides[1], error);
}

static bool build_plain(rw_asset *asset, rw_error *error) {
    switch (asset->kind) {
    case RW_ASSET_BUNDLE:
        return fail_damaged(error, "a bundle is inside another");
    case RW_ASSET_TEXTURE:
        return build_texture(asset, error);
    case RW_ASSET_SKIN:
        return check_sections(asset, error) && build_skin(asset, error);
    case RW_ASSET_HULL:
        return check_sections(asset, error) && build_hull(asset, error);
    default:
        return check_sections(asset, error) && build_mesh(asset, error);
    }
}

static void destroy_plain(rw_asset *asset) {
    rw_mesh_tree_free(&asset->drawn);
    rw_mesh_tree_free(&asset->solid);
    rw_mesh_tree_free(&asset->coarse);
    rw_hull_free(&asset->hull);
    rw_texture_free(&asset->texture);
    free(asset->block);
    free(asset);
}

// It has its sections, and is yet to be built.
static rw_asset *open_block(const void *block, size_t size, rw_error *error) {
    rw_asset *asset = calloc(1, sizeof *asset);
    if (asset == NULL) {
        rw_fail_memory(error);
        return NULL;
    }
    atomic_init(&asset->references, 1);
    asset->digest = rw_digest(0, block, size) | 1U;
    asset->size = size;
    asset->block = rw_duplicate(block, size, error);
    if (asset->block == NULL || !find_sections(asset, error)) {
        destroy_plain(asset);
        return NULL;
    }
    return asset;
}

static bool build_bundle(rw_asset *asset, rw_error *error) {
    const uint32_t *sizes = asset->sections[RW_SECTION_MEMBER_SIZES];
    const unsigned char *next = asset->sections[RW_SECTION_MEMBERS];
    size_t left = (size_t)asset->counts[RW_SECTION_MEMBERS] * sizeof(uint32_t);
    int count = asset->counts[RW_SECTION_MEMBER_SIZES];
    if (count == 0 || count > MOST_MEMBERS) {
        return fail_damaged(error, "a bundle has no members, or too many");
    }
    asset->members = (rw_asset **)calloc((size_t)count, sizeof *asset->members);
    if (asset->members == NULL) {
        return rw_fail_memory(error);
    }
    for (int i = 0; i < count; next += sizes[i], left -= sizes[i++]) {
        if (sizes[i] == 0 || sizes[i] > left) {
            return fail_damaged(error, "a bundle's members do not add up");
        }
        asset->members[i] = open_block(next, sizes[i], error);
        asset->member_count += asset->members[i] != NULL;
        if (asset->members[i] == NULL || !build_plain(asset->members[i], error)) {
            return false;
        }
    }
    return true;
}

rw_asset *rw_asset_create(const void *block, size_t size, rw_error *error) {
    rw_asset *asset = open_block(block, size, error);
    if (asset != NULL &&
        !(asset->kind == RW_ASSET_BUNDLE ? build_bundle : build_plain)(asset, error)) {
        rw_asset_release(asset);
        return NULL;
    }
    return asset;
}

void rw_asset_retain(rw_asset *asset) {
    rw_references_add(&asset->references);
}

void rw_asset_release(rw_asset *asset) {
    if (asset == NULL || !rw_references_drop(&asset->references)) {
        return;
    }
    for (int i = 0; i < asset->member_count; i++) {
        if (rw_references_drop(&asset->members[i]->references)) {
            destroy_plain(asset->members[i]);
        }
    }
    free((void *)asset->members);
    destroy_plain(asset);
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

rw_asset_kind rw_asset_kind_of(const rw_asset *asset) {
    return asset->kind;
}

const rw_texture *rw_asset_texture(const rw_asset *asset) {
    return asset->kind == RW_ASSET_TEXTURE ? &asset->texture : NULL;
}

const rw_mesh *rw_asset_skin(const rw_asset *asset) {
    return asset->kind == RW_ASSET_SKIN ? &asset->skin : NULL;
}

const void *rw_asset_notes(const rw_asset *asset, size_t *size) {
    bool is_bundle = asset->kind == RW_ASSET_BUNDLE;
    *size = is_bundle ? (size_t)asset->counts[RW_SECTION_NOTES] * sizeof(uint32_t) : 0;
    return asset->sections[RW_SECTION_NOTES];
}

const rw_asset *rw_asset_member(const rw_asset *asset, int index) {
    return index >= 0 && index < asset->member_count ? asset->members[index] : NULL;
}
