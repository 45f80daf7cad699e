#include "base/digest.h"

#include <string.h>

// Independent chains, which the processor overlaps.
#define LANES 4

// For a given word it maps states one to one, so changing one word always changes the result.
static uint64_t absorb(uint64_t state, uint64_t word) {
    state = (state ^ word) * 0x9e3779b97f4a7c15U;
    return state ^ state >> 29U;
}

static uint64_t word_at(const unsigned char *bytes, size_t size) {
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

uint64_t rw_digest(uint64_t seed, const void *bytes, size_t size) {
    const size_t width = sizeof(uint64_t);
    const unsigned char *next = bytes;
    uint64_t lanes[LANES] = {1, 2, 3, 4}, state = absorb(seed, size);
    for (; size >= LANES * width; size -= LANES * width) {
        for (int lane = 0; lane < LANES; lane++, next += width) {
            lanes[lane] = absorb(lanes[lane], word_at(next, width));
        }
    }
    for (int lane = 0; lane < LANES; lane++) {
        state = absorb(state, absorb(lanes[lane], 0));
    }
    for (; size >= width; size -= width, next += width) {
        state = absorb(absorb(state, word_at(next, width)), 0);
    }
    return absorb(absorb(state, size > 0 ? word_at(next, size) : 0), 0);
}

uint64_t rw_digest_text(uint64_t seed, const char *text) {
    return rw_digest(seed, text, strlen(text) + 1);
}
