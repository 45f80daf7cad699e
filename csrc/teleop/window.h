// The recent values of a signal, over a span of time rather than a count of frames.
#ifndef RW_TELEOP_WINDOW_H
#define RW_TELEOP_WINDOW_H

#include <stdint.h>

// A window resolves this many parts of its span. Shorter frames are merged.
#define RW_WINDOW_PARTS 90
#define RW_WINDOW_CAPACITY (RW_WINDOW_PARTS + 2)

typedef struct rw_stretch {
    float value, duration;
} rw_stretch;

// All zeros is empty.
typedef struct rw_window {
    int32_t count;
    rw_stretch stretches[RW_WINDOW_CAPACITY]; // newest first
} rw_window;

// Adds a value that held for `duration`, and forgets what is older than `span`.
void rw_window_add(rw_window *window, float value, float duration, float span);

// These need a window that is not empty. The mean leaves out the highest values that last
// `trimmed` seconds together, or half of what the window holds if that is less.
float rw_window_least(const rw_window *window);
float rw_window_mean(const rw_window *window, float trimmed);

#endif
