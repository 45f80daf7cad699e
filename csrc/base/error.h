// How the core reports failure: a function returns false or NULL and fills in an rw_error.
#ifndef RW_BASE_ERROR_H
#define RW_BASE_ERROR_H

#include <stdbool.h>

#if defined(__GNUC__)
#define RW_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define RW_PRINTF(format_index)
#endif

typedef enum rw_error_kind {
    RW_ERROR_NONE,
    RW_ERROR_INVALID, // bad input; nothing was changed
    RW_ERROR_REMOVED, // an id whose body or replicant has been removed
    RW_ERROR_STATE,   // stored state that is damaged, or not this world's; nothing was changed
    RW_ERROR_FAILED,  // a world that cannot go on until it is restored
    RW_ERROR_MEMORY
} rw_error_kind;

typedef struct rw_error {
    rw_error_kind kind;
    char message[400]; // UTF-8, possibly cut short in the middle of a character
} rw_error;

#ifdef __cplusplus
extern "C" {
#endif

void rw_error_set(rw_error *error, rw_error_kind kind, const char *format, ...) RW_PRINTF(3);

#ifdef __cplusplus
}
#endif

// Fills in the error and is false, so that a check can end with `return RW_FAIL(...)`. It is a
// macro so that static analysers see the value.
#define RW_FAIL(error, kind, ...) (rw_error_set(error, kind, __VA_ARGS__), false)

static inline bool rw_fail_memory(rw_error *error) {
    return RW_FAIL(error, RW_ERROR_MEMORY, "out of memory");
}

#endif
