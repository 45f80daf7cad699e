// A set of assets, each of which it keeps alive.
#ifndef RW_ASSETS_LIBRARY_H
#define RW_ASSETS_LIBRARY_H

#include "assets/asset.h"

// Start it zeroed.
typedef struct rw_library {
    rw_asset **items; // in order of digest
    int count, capacity;
} rw_library;

// Does nothing for one that it has.
bool rw_library_add(rw_library *library, rw_asset *asset, rw_error *error);
bool rw_library_add_all(rw_library *library, const rw_library *other, rw_error *error);

// NULL if it has none with this digest, or is NULL itself.
rw_asset *rw_library_find(const rw_library *library, uint64_t digest);

// Leaves it empty.
void rw_library_free(rw_library *library);

#endif
