// A quick 64-bit hash, for noticing damage and difference. It is no defence against forgery.
#ifndef RW_BASE_DIGEST_H
#define RW_BASE_DIGEST_H

#include <stddef.h>
#include <stdint.h>

// To hash several pieces, give each result as the next `seed`. Stored worlds and recordings hold
// its results, so they may never change.
uint64_t rw_digest(uint64_t seed, const void *bytes, size_t size);

// With its closing zero, so that the boundary between two texts counts.
uint64_t rw_digest_text(uint64_t seed, const char *text);

#endif
