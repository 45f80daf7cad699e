#include "world/stored_assets.h"

bool rw_gather_assets(const rw_world *world, rw_library *library, rw_error *error) {
    bool whole = rw_scene_gather_assets(&world->scene, library, error);
    for (int i = 0; i < world->crowd.count && whole; i++) {
        rw_library avatar = rw_physique_assets(&world->crowd.items[i]->physique);
        whole = rw_library_add_all(library, &avatar, error);
    }
    return whole;
}

bool rw_write_assets(const rw_world *world, rw_block_writer *writer, rw_error *error) {
    rw_library library = {0};
    bool gathered = rw_gather_assets(world, &library, error);
    size_t size = 0;
    for (int i = 0; i < library.count; i++) {
        rw_asset_block(library.items[i], &size);
        rw_asset_record record = {(int32_t)size, rw_wide_from(rw_asset_digest(library.items[i]))};
        rw_block_add(writer, RW_TABLE_ASSETS, &record, 1);
    }
    for (int i = 0; i < library.count; i++) {
        const void *bytes = rw_asset_block(library.items[i], &size);
        rw_block_add(writer, RW_TABLE_ASSET_BYTES, bytes, size);
    }
    rw_library_free(&library);
    return gathered;
}

bool rw_read_assets(const rw_block *block, rw_library *library, rw_error *error) {
    const rw_asset_record *records = block->records[RW_TABLE_ASSETS];
    const unsigned char *bytes = block->records[RW_TABLE_ASSET_BYTES];
    size_t left = block->counts[RW_TABLE_ASSET_BYTES];
    for (size_t i = 0; i < block->counts[RW_TABLE_ASSETS]; i++) {
        size_t size = (size_t)records[i].size;
        if (size > left) {
            return rw_fail_inconsistent(error, "its meshes do not add up");
        }
        rw_asset *asset = rw_asset_create(bytes, size, error);
        bool added = asset != NULL &&
                     (rw_asset_digest(asset) == rw_wide_value(records[i].digest) ||
                      rw_fail_inconsistent(error, "a mesh is not what it should be")) &&
                     rw_library_add(library, asset, error);
        rw_asset_release(asset);
        if (!added) {
            return false;
        }
        bytes += size;
        left -= size;
    }
    return left == 0 || rw_fail_inconsistent(error, "its meshes do not add up");
}
