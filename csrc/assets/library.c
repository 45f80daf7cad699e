#include "assets/library.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

// The place of the first whose digest is not less.
static int place_of(const rw_library *library, uint64_t digest) {
    int first = 0;
    for (int left = library->count; left > 0;) {
        int half = left / 2;
        bool is_later = rw_asset_digest(library->items[first + half]) < digest;
        first += is_later ? half + 1 : 0;
        left = is_later ? left - half - 1 : half;
    }
    return first;
}

rw_asset *rw_library_find(const rw_library *library, uint64_t digest) {
    if (library == NULL) {
        return NULL;
    }
    int place = place_of(library, digest);
    return place < library->count && rw_asset_digest(library->items[place]) == digest
               ? library->items[place]
               : NULL;
}

bool rw_library_add(rw_library *library, rw_asset *asset, rw_error *error) {
    if (rw_library_find(library, rw_asset_digest(asset)) != NULL) {
        return true;
    }
    void *items = rw_reserve((void *)library->items, &library->capacity, library->count + 1,
                             sizeof(rw_asset *), error);
    if (items == NULL) {
        return false;
    }
    library->items = (rw_asset **)items;
    int place = place_of(library, rw_asset_digest(asset));
    memmove((void *)&library->items[place + 1], (void *)&library->items[place],
            (size_t)(library->count++ - place) * sizeof(rw_asset *));
    library->items[place] = asset;
    rw_asset_retain(asset);
    return true;
}

bool rw_library_add_all(rw_library *library, const rw_library *other, rw_error *error) {
    bool whole = true;
    for (int i = 0; other != NULL && i < other->count && whole; i++) {
        whole = rw_library_add(library, other->items[i], error);
    }
    return whole;
}

void rw_library_free(rw_library *library) {
    for (int i = 0; i < library->count; i++) {
        rw_asset_release(library->items[i]);
    }
    free((void *)library->items);
    *library = (rw_library){0};
}
