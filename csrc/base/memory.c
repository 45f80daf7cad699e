#include "base/memory.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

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

void *rw_duplicate(const void *bytes, size_t size, rw_error *error) {
    void *copy = malloc(size);
    if (copy == NULL) {
        rw_fail_memory(error);
        return NULL;
    }
    return memcpy(copy, bytes, size);
}

char *rw_duplicate_text(const char *text, rw_error *error) {
    return rw_duplicate(text, strlen(text) + 1, error);
}

void rw_buffer_add(rw_buffer *buffer, const void *bytes, size_t size) {
    if (!buffer->failed && size > buffer->capacity - buffer->size) {
        size_t capacity = 2 * (buffer->size + size) + 4096;
        unsigned char *moved = realloc(buffer->bytes, capacity);
        buffer->failed = moved == NULL;
        if (moved != NULL) {
            buffer->bytes = moved;
            buffer->capacity = capacity;
        }
    }
    if (!buffer->failed && size > 0) {
        memcpy(buffer->bytes + buffer->size, bytes, size);
        buffer->size += size;
    }
}
