#include "base/memory.h"

#include <limits.h>
#include <stdlib.h>

void *rw_reserve(void *items, int *capacity, int count, size_t item_size, rw_error *error) {
    if (items != NULL && count <= *capacity) {
        return items;
    }
    int grown = count < INT_MAX / 2 ? count + count / 2 + 8 : count;
    void *moved = realloc(items, (size_t)grown * item_size);
    if (moved == NULL) {
        rw_fail_memory(error);
        return NULL;
    }
    *capacity = grown;
    return moved;
}
