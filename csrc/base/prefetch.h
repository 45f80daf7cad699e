// Asks for memory ahead of its use. It changes no result, and the address need not be valid.
//
// A world that is one of many has left the cache by its next step. Left to itself, the step would
// wait for each of some five hundred lines in turn.
#ifndef RW_BASE_PREFETCH_H
#define RW_BASE_PREFETCH_H

#include <stddef.h>

#define RW_CACHE_LINE 64U

static inline void rw_prefetch(const void *start, size_t size) {
#ifdef __GNUC__
    const char *bytes = (const char *)start;
    for (size_t offset = 0; offset < size; offset += RW_CACHE_LINE) {
        __builtin_prefetch(bytes + offset);
    }
    if (size > 0) {
        __builtin_prefetch(bytes + size - 1);
    }
    __asm__ volatile(""); // or GCC would drop a function that only prefetches
#else
    (void)start;
    (void)size;
#endif
}

#endif
