// An asset is geometry or a texture that bodies name by its digest. It never changes once made, so
// any number of worlds and threads share one.
//
// It is made from a block of bytes with no pointers, which is also how it is stored: an
// rw_asset_header, and then each of its sections, padded to a multiple of four bytes. A later
// version may count more sections, and reads an older block as having none of those.
#ifndef RW_ASSETS_ASSET_H
#define RW_ASSETS_ASSET_H

#include "assets/texture.h"
#include "base/shape.h"

enum {
    RW_ASSET_FORMAT = 0x31415752,
    RW_MAX_TRIANGLES = 5000000
}; // "RWA1", little-endian

typedef enum rw_asset_kind {
    RW_ASSET_MESH,
    RW_ASSET_HULL,
    RW_ASSET_TEXTURE,
    RW_ASSET_SKIN,   // a mesh with influences, which is drawn and never touched
    RW_ASSET_BUNDLE, // other assets, and notes on them that only its user understands
    RW_ASSET_KIND_COUNT
} rw_asset_kind;

// Add to the end. A hull has only the first two, and a texture or a bundle only its own.
typedef enum rw_section {
    RW_SECTION_VERTICES,     // rw_vec3
    RW_SECTION_TRIANGLES,    // three uint32_t
    RW_SECTION_COLORS,       // an rw_color for each triangle, or none
    RW_SECTION_SOLID,        // triangles again; with none, those of RW_SECTION_TRIANGLES
    RW_SECTION_COARSE,       // likewise; with none, the solid ones
    RW_SECTION_NORMALS,      // an rw_vec3 for each vertex, or none
    RW_SECTION_UVS,          // an rw_uv for each vertex, or none
    RW_SECTION_SIDES,        // a texture's width and height, as two uint32_t
    RW_SECTION_TEXELS,       // rw_color, row by row
    RW_SECTION_INFLUENCES,   // an rw_influence for each vertex of a skin
    RW_SECTION_PARTS,        // a byte for each triangle of a skin, or none
    RW_SECTION_NOTES,        // uint32_t
    RW_SECTION_MEMBER_SIZES, // a uint32_t for each member of a bundle, in bytes
    RW_SECTION_MEMBERS,      // their blocks, one after another, as uint32_t
    RW_SECTION_COUNT
} rw_section;

// It is followed by a uint32_t for each section, which counts its items.
typedef struct rw_asset_header {
    uint32_t format, kind, section_count;
} rw_asset_header;

typedef struct rw_asset rw_asset;

// Checks and copies a block, which need not be aligned. The caller owns one reference.
rw_asset *rw_asset_create(const void *block, size_t size, rw_error *error);
void rw_asset_retain(rw_asset *asset);
void rw_asset_release(rw_asset *asset);

// Of its block. It is never 0.
uint64_t rw_asset_digest(const rw_asset *asset);

// These are valid for as long as the asset is. The shape is at the origin.
const void *rw_asset_block(const rw_asset *asset, size_t *size);
rw_asset_kind rw_asset_kind_of(const rw_asset *asset);
rw_shape rw_asset_shape(const rw_asset *asset);            // of a mesh or a hull
const rw_texture *rw_asset_texture(const rw_asset *asset); // NULL for any other kind
const rw_mesh *rw_asset_skin(const rw_asset *asset);       // likewise

// Of a bundle. Any other kind has no notes, and NULL is returned for a member that there is not.
const void *rw_asset_notes(const rw_asset *asset, size_t *size);
const rw_asset *rw_asset_member(const rw_asset *asset, int index);

#endif
