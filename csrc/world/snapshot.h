// A world's state as a value.
#ifndef RW_WORLD_SNAPSHOT_H
#define RW_WORLD_SNAPSHOT_H

#include "state/block.h"
#include "world/world.h"

// Of the simulation state alone, so that a replay with no drivers has the same.
uint64_t rw_world_hash(const rw_world *world);

// Each replaces the buffer's contents with a block. A snapshot has the simulation and driver state,
// and the clips that those use. A whole world also has what everything is made of, every clip,
// and the assets that its bodies use.
bool rw_world_snapshot(const rw_world *world, rw_buffer *buffer, rw_error *error);
bool rw_world_store(const rw_world *world, rw_buffer *buffer, rw_error *error);

// For a reader that has the assets already.
bool rw_world_store_without_assets(const rw_world *world, rw_buffer *buffer, rw_error *error);

// Opens a block, and checks that it is of a world with the same bodies and replicants.
bool rw_world_open_snapshot(const rw_world *world, const void *bytes, size_t size, rw_block *block,
                            rw_error *error);

// The block must have been opened for this world. It fails only for memory or a damaged clip, and
// then nothing has changed.
bool rw_world_restore(rw_world *world, const rw_block *block, rw_error *error);

// A new world, from what rw_world_store wrote or from another. A clone shares assets and clips.
// The library has the assets that the block leaves out, and gains those that it has.
rw_world *rw_world_load(rw_assets *assets, const void *bytes, size_t size, rw_library *library,
                        rw_error *error);
rw_world *rw_world_clone(const rw_world *original, rw_error *error);

// The second half of rw_world_open_snapshot, for a block that is open already.
bool rw_world_check_block(const rw_world *world, const rw_block *block, rw_error *error);

// Each body that travels in a held one.
typedef void rw_carried_visitor(void *context, const rw_carried_record *record);
void rw_visit_carried(const rw_crowd *crowd, rw_carried_visitor *visit, void *context);

static inline rw_body_model rw_model_of(const rw_body *body) {
    return (rw_body_model){(int32_t)body->motion, body->mass, body->material, body->piece_count,
                           body->inertial};
}

#endif
