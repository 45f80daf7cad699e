// A draw list's item without pointers, so that a list can leave the core as bytes.
#ifndef RW_RENDER_PLAIN_ITEM_H
#define RW_RENDER_PLAIN_ITEM_H

#include "render/draw_list.h"

#define RW_NO_MESH (-1)

typedef struct rw_plain_item {
    rw_plain_shape shape;
    // An rw_builtin_mesh, or RW_NO_MESH; or for RW_SHAPE_MESH, a place in an rw_mesh_list.
    int32_t mesh;
    rw_id id;
    rw_color color;
    uint8_t is_painted;
} rw_plain_item;

// The users' meshes that go with some plain items. Python holds one in a capsule of this name.
typedef struct rw_mesh_list {
    int count;
    const rw_mesh *items[];
} rw_mesh_list;

#define RW_MESH_LIST_CAPSULE "rollwalk.meshes"

static inline rw_plain_item rw_plain_item_of(const rw_draw_item *item, const rw_assets *assets) {
    rw_plain_item plain = {rw_shape_plain(item->shape), RW_NO_MESH, item->id, item->color,
                           item->is_painted};
    for (int mesh = 0; item->mesh != NULL && mesh < RW_MESH_BUILTIN_COUNT; mesh++) {
        if (item->mesh == rw_assets_builtin(assets, (rw_builtin_mesh)mesh)) {
            plain.mesh = mesh;
        }
    }
    return plain;
}

#endif
