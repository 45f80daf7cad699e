#include "teleop/window.h"

#include <string.h>

#include "ik/smoothing.h"

// Of the span: a remnant of a frame that is left only by rounding.
#define SLIVER 1e-3f

void rw_window_add(rw_window *window, float value, float duration, float span) {
    rw_stretch *stretches = window->stretches;
    if (window->count > 0 && stretches[0].duration < (1.0f - SLIVER) * span / RW_WINDOW_PARTS) {
        stretches[0].duration += duration;
        stretches[0].value = rw_mix(stretches[0].value, value, duration / stretches[0].duration);
    } else {
        window->count += window->count < RW_WINDOW_CAPACITY;
        memmove(&stretches[1], stretches, (size_t)(window->count - 1) * sizeof *stretches);
        stretches[0] = (rw_stretch){value, duration};
    }
    int kept = 0;
    for (float left = span; kept < window->count && left > SLIVER * span; kept++) {
        stretches[kept].duration = rw_min(stretches[kept].duration, left);
        left -= stretches[kept].duration;
    }
    window->count = kept;
}

float rw_window_least(const rw_window *window) {
    float least = INFINITY;
    for (int i = 0; i < window->count; i++) {
        least = rw_min(least, window->stretches[i].value);
    }
    return least;
}

static void trim(rw_stretch *stretches, int count, float trimmed) {
    for (int round = 0; round < count && trimmed > 0.0f; round++) {
        rw_stretch *highest = stretches;
        for (int i = 1; i < count; i++) {
            bool is_higher = highest->duration == 0.0f || stretches[i].value > highest->value;
            highest = stretches[i].duration > 0.0f && is_higher ? &stretches[i] : highest;
        }
        float cut = rw_min(highest->duration, trimmed);
        highest->duration -= cut;
        trimmed -= cut;
    }
}

float rw_window_mean(const rw_window *window, float trimmed) {
    rw_stretch stretches[RW_WINDOW_CAPACITY];
    float total = 0.0f;
    for (int i = 0; i < window->count; i++) {
        stretches[i] = window->stretches[i];
        total += stretches[i].duration;
    }
    trimmed = rw_min(trimmed, 0.5f * total);
    trim(stretches, window->count, trimmed);
    // Summing differences gives a steady signal back exactly.
    float newest = window->stretches[0].value, sum = 0.0f;
    for (int i = 0; i < window->count; i++) {
        sum += (stretches[i].value - newest) * stretches[i].duration;
    }
    return total > trimmed ? newest + sum / (total - trimmed) : newest;
}
