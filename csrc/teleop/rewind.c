#include "teleop/rewind.h"

#include <string.h>

void rw_trail_add(rw_trail *trail, const rw_swing_settings *settings, rw_vec3 place) {
    int older =
        trail->count < settings->checkpoints_kept ? trail->count : settings->checkpoints_kept - 1;
    memmove(&trail->checkpoints[1], trail->checkpoints, (size_t)older * sizeof place);
    trail->checkpoints[0] = place;
    trail->count = older + 1;
}

int rw_trail_target(const rw_trail *trail, const rw_swing_settings *settings) {
    int wanted = settings->checkpoints_rewound;
    return (wanted < trail->count ? wanted : trail->count) - 1;
}

rw_vec3 rw_trail_go_back(rw_trail *trail, int checkpoint) {
    trail->count -= checkpoint;
    memmove(trail->checkpoints, &trail->checkpoints[checkpoint],
            (size_t)trail->count * sizeof(rw_vec3));
    return trail->checkpoints[0];
}

bool rw_fade_update(rw_fade *fade, const rw_swing_settings *settings, float dt) {
    if (fade->phase == RW_FADE_NONE) {
        return false;
    }
    bool darkens = fade->phase == RW_FADE_OUT;
    float duration = darkens ? settings->fade_out_time : settings->fade_in_time;
    float goal = darkens ? 1.0f : 0.0f;
    fade->level = duration > 0.0f ? rw_approach(fade->level, goal, dt / duration) : goal;
    if (fade->level != goal) {
        return false;
    }
    fade->phase = darkens ? RW_FADE_IN : RW_FADE_NONE;
    return darkens;
}
