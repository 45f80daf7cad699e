// Growable arrays, copies and reference counts.
#ifndef RW_BASE_MEMORY_H
#define RW_BASE_MEMORY_H

#include <stdatomic.h>
#include <stddef.h>

#include "base/error.h"

#define RW_COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

// Makes room for `count` items and returns the array, which may have moved. On failure it returns
// NULL and leaves the array and its capacity as they were.
void *rw_reserve(void *items, int *capacity, int count, size_t item_size, rw_error *error);

// A copy that the caller frees.
void *rw_duplicate(const void *bytes, size_t size, rw_error *error);
char *rw_duplicate_text(const char *text, rw_error *error);

// Bytes that grow. Start it zeroed, and free `bytes`. Once memory has run out it takes no more, so
// a writer need only look at `failed` when it has finished.
typedef struct rw_buffer {
    unsigned char *bytes;
    size_t size, capacity;
    bool failed;
} rw_buffer;

void rw_buffer_add(rw_buffer *buffer, const void *bytes, size_t size);

// Counts the owners of something that threads may share. Start it at one with atomic_init.
typedef atomic_int rw_references;

static inline void rw_references_add(rw_references *references) {
    atomic_fetch_add(references, 1);
}

// True when the caller was the last owner.
static inline bool rw_references_drop(rw_references *references) {
    return atomic_fetch_sub(references, 1) == 1;
}

#endif
