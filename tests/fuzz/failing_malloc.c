// Preloaded into Python, it refuses chosen allocations of the code that it is told to watch, and
// counts those that have not been freed. tests/exhaustion.py drives it.
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
void watch(uintptr_t start, uintptr_t end);
// Counting from now, those from `first` up to `end` fail. Returns the count since the last call.
long refuse(long first, long end);
long unfreed(void);

void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void *realloc(void *block, size_t size);
void *aligned_alloc(size_t alignment, size_t size);
void free(void *block);

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);
#pragma GCC visibility pop

enum {
    MOST_RANGES = 16,
    SLOTS = 1 << 20
};

static uintptr_t ranges[MOST_RANGES][2];
static atomic_int range_count;
static atomic_long asked, first_refused, end_refused, live;
// By address. Of two blocks that share a slot, the second is not counted.
static _Atomic(void *) blocks[SLOTS];

void watch(uintptr_t start, uintptr_t end) {
    if (range_count < MOST_RANGES) {
        ranges[range_count][0] = start;
        ranges[range_count][1] = end;
        range_count++;
    }
}

long refuse(long first, long end) {
    first_refused = first;
    end_refused = end;
    return atomic_exchange(&asked, 0);
}

long unfreed(void) {
    return live;
}

static bool is_watched(const void *caller) {
    bool found = false;
    for (int i = 0; i < range_count; i++) {
        found |= (uintptr_t)caller >= ranges[i][0] && (uintptr_t)caller < ranges[i][1];
    }
    return found;
}

static bool is_refused(const void *caller) {
    long number = is_watched(caller) ? asked++ : -1;
    return number >= first_refused && number < end_refused;
}

static bool swap(const void *block, void *before, void *after) {
    return block != NULL &&
           atomic_compare_exchange_strong(&blocks[(uintptr_t)block / 16 % SLOTS], &before, after);
}

static void *noted(void *block, const void *caller) {
    live += is_watched(caller) && swap(block, NULL, block);
    return block;
}

#define CALLER __builtin_return_address(0)

void *malloc(size_t size) {
    return is_refused(CALLER) ? NULL : noted(__libc_malloc(size), CALLER);
}

void *calloc(size_t count, size_t size) {
    return is_refused(CALLER) ? NULL : noted(__libc_calloc(count, size), CALLER);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return is_refused(CALLER) ? NULL : noted(__libc_memalign(alignment, size), CALLER);
}

void *realloc(void *block, size_t size) {
    if (is_refused(CALLER)) {
        return NULL;
    }
    live -= swap(block, block, NULL);
    return noted(__libc_realloc(block, size), CALLER);
}

void free(void *block) {
    live -= swap(block, block, NULL);
    __libc_free(block);
}
// NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
