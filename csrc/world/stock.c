#include "world/stock.h"

#include <stdlib.h>

#include "base/memory.h"

typedef struct keeper {
    rw_stock stock; // first, so that each leads to the other
    int mesh_capacity, texture_capacity;
    rw_assets *builtins;
    // Not a library, since two bodies may each have their own copy of the same asset.
    rw_asset **assets;
    int asset_count, asset_capacity;
} keeper;

void rw_stock_destroy(rw_stock *stock) {
    keeper *self = (keeper *)stock;
    rw_assets_release(self->builtins);
    for (int i = 0; i < self->asset_count; i++) {
        rw_asset_release(self->assets[i]);
    }
    free((void *)self->assets);
    free((void *)stock->meshes);
    free((void *)stock->textures);
    free(stock->bones);
    free(self);
}

static bool keep_library(keeper *self, const rw_library *library, rw_error *error) {
    void *assets = rw_reserve((void *)self->assets, &self->asset_capacity,
                              self->asset_count + library->count, sizeof(rw_asset *), error);
    if (assets == NULL) {
        return false;
    }
    self->assets = (rw_asset **)assets;
    for (int i = 0; i < library->count; i++) {
        self->assets[self->asset_count++] = library->items[i];
        rw_asset_retain(library->items[i]);
    }
    return true;
}

static bool keep_assets(keeper *self, const rw_world *world, rw_error *error) {
    self->builtins = world->assets;
    rw_assets_retain(self->builtins);
    bool kept = true;
    for (int i = 0; kept && i < world->scene.body_count; i++) {
        kept = keep_library(self, &world->scene.bodies[i]->assets, error);
    }
    for (int i = 0; kept && i < world->crowd.count; i++) {
        rw_library avatar = rw_physique_assets(&world->crowd.items[i]->physique);
        kept = avatar.count == 0 || keep_library(self, &avatar, error);
    }
    return kept;
}

static bool name_mesh(keeper *self, const rw_mesh *mesh, rw_plain_item *plain, rw_error *error) {
    for (int builtin = 0; builtin < RW_MESH_BUILTIN_COUNT; builtin++) {
        if (mesh == rw_assets_builtin(self->builtins, (rw_builtin_mesh)builtin)) {
            plain->mesh = builtin;
            return true;
        }
    }
    rw_stock *stock = &self->stock;
    void *meshes = rw_reserve((void *)stock->meshes, &self->mesh_capacity, stock->mesh_count + 1,
                              sizeof(rw_mesh *), error);
    if (meshes == NULL) {
        return false;
    }
    stock->meshes = (const rw_mesh **)meshes;
    plain->shape.kind = RW_SHAPE_MESH;
    plain->mesh = stock->mesh_count;
    stock->meshes[stock->mesh_count++] = mesh;
    return true;
}

// Each is listed once, so that all that have it can be drawn together.
static bool name_texture(keeper *self, const rw_texture *texture, rw_plain_item *plain,
                         rw_error *error) {
    rw_stock *stock = &self->stock;
    for (plain->texture = stock->texture_count; plain->texture > 0; plain->texture--) {
        if (stock->textures[plain->texture - 1] == texture) {
            return true;
        }
    }
    void *textures = rw_reserve((void *)stock->textures, &self->texture_capacity,
                                stock->texture_count + 1, sizeof(rw_texture *), error);
    if (textures == NULL) {
        return false;
    }
    stock->textures = (const rw_texture **)textures;
    stock->textures[stock->texture_count++] = texture;
    plain->texture = stock->texture_count;
    return true;
}

static bool write_item(keeper *self, const rw_draw_item *item, rw_plain_item *plain,
                       rw_error *error) {
    *plain = (rw_plain_item){.shape = rw_shape_plain(item->shape),
                             .mesh = RW_NO_MESH,
                             .id = item->id,
                             .color = item->texture != NULL ? item->tint : item->color,
                             .is_painted = item->is_painted,
                             .texture_offset = item->texture_offset,
                             .texture_size = item->texture_size,
                             .first_bone = item->first_bone,
                             .skin_scale = item->skin_scale,
                             .is_closed = item->is_closed};
    return (item->mesh == NULL || name_mesh(self, item->mesh, plain, error)) &&
           (item->texture == NULL || name_texture(self, item->texture, plain, error));
}

rw_stock *rw_stock_create(const rw_world *world, const rw_draw_list *list, rw_plain_item *items,
                          rw_error *error) {
    keeper *self = calloc(1, sizeof *self);
    if (self == NULL) {
        rw_fail_memory(error);
        return NULL;
    }
    rw_stock *stock = &self->stock;
    bool made = keep_assets(self, world, error);
    if (made && list->bone_count > 0) {
        stock->bones = rw_duplicate(list->bones, (size_t)list->bone_count * sizeof(rw_pose), error);
        stock->bone_count = list->bone_count;
        made = stock->bones != NULL;
    }
    for (int i = 0; made && i < list->count; i++) {
        made = write_item(self, &list->items[i], &items[i], error);
    }
    if (!made) {
        rw_stock_destroy(stock);
        return NULL;
    }
    return stock;
}
