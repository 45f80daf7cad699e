// A draw list's item without pointers, so that a list can leave the core as bytes.
#ifndef RW_RENDER_PLAIN_ITEM_H
#define RW_RENDER_PLAIN_ITEM_H

#include "render/draw_list.h"

#define RW_NO_MESH (-1)

// As rw_draw_item, but a skin's shape is of RW_SHAPE_MESH too.
typedef struct rw_plain_item {
    rw_plain_shape shape;
    // An rw_builtin_mesh, or RW_NO_MESH; or for RW_SHAPE_MESH, a place among a stock's meshes.
    int32_t mesh;
    rw_id id;
    rw_color color; // with a texture, its tint
    uint8_t is_painted;
    int32_t texture; // 1 more than a place among a stock's textures, or 0
    rw_vec3 texture_offset;
    float texture_size;
    int32_t first_bone;
    float skin_scale;
    int32_t is_closed;
} rw_plain_item;

// What some plain items refer to. Python holds one in a capsule of this name.
typedef struct rw_stock {
    const rw_mesh **meshes;
    const rw_texture **textures;
    rw_pose *bones;
    int mesh_count, texture_count, bone_count;
} rw_stock;

#define RW_STOCK_CAPSULE "rollwalk.stock"

#endif
