// The native tests' assertion.
#ifndef RW_TESTS_REQUIRE_H
#define RW_TESTS_REQUIRE_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) require(condition, #condition, __FILE__, __LINE__)

static inline void require(bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
        fflush(NULL);
        _Exit(EXIT_FAILURE);
    }
}

#endif
