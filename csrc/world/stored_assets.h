// A world's assets in a block.
#ifndef RW_WORLD_STORED_ASSETS_H
#define RW_WORLD_STORED_ASSETS_H

#include "state/block.h"
#include "world/world.h"

// Writes each that a body uses, once.
// Adds to the library each asset that a body or a replicant uses.
bool rw_gather_assets(const rw_world *world, rw_library *library, rw_error *error);

bool rw_write_assets(const rw_world *world, rw_block_writer *writer, rw_error *error);

// Checks and makes those of a block, and adds them to the library.
bool rw_read_assets(const rw_block *block, rw_library *library, rw_error *error);

#endif
