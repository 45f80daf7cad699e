// A draw list's item without pointers, so that a list can leave the core as bytes.
#ifndef RW_RENDER_PLAIN_ITEM_H
#define RW_RENDER_PLAIN_ITEM_H

#include "render/draw_list.h"

#define RW_NO_MESH (-1)

typedef struct rw_plain_item {
    rw_shape shape;
    int32_t mesh; // an rw_builtin_mesh, or RW_NO_MESH
    rw_id id;
    rw_color color;
    uint8_t unused;
} rw_plain_item;

static inline rw_plain_item rw_plain_item_of(const rw_draw_item *item, const rw_assets *assets) {
    rw_plain_item plain = {item->shape, RW_NO_MESH, item->id, item->color, 0};
    for (int mesh = 0; item->mesh != NULL && mesh < RW_MESH_BUILTIN_COUNT; mesh++) {
        if (item->mesh == rw_assets_builtin(assets, (rw_builtin_mesh)mesh)) {
            plain.mesh = mesh;
        }
    }
    return plain;
}

#endif
