// How a frame is to look: its quality, its lights, and what a seed changes of them.
#ifndef RW_RENDER_STYLE_H
#define RW_RENDER_STYLE_H

#include "render/draw_list.h"

#define RW_MAX_LAMPS 32

typedef enum rw_quality {
    RW_QUALITY_FAST,
    RW_QUALITY_HIGH, // with shadows, reflections and smooth edges
    RW_QUALITY_COUNT
} rw_quality;

// Every light is linear red, green and blue. A surface that gets 1 of each shows its own colour.
typedef struct rw_lamp {
    rw_vec3 position;
    rw_vec3 light; // on a surface that faces it from a metre away
    float radius;  // of a ball, within which nothing casts a shadow
} rw_lamp;

typedef struct rw_lighting {
    rw_vec3 ambient;
    rw_vec3 sunlight, to_sun; // the second is of unit length
    float sun_radius;         // radians
    float sun_indoors;        // multiplies it for a camera under a ceiling, at high quality
    rw_vec3 room_light;       // roughly what the lamps under a ceiling put on the floor
    rw_vec3 horizon, zenith;  // the colours of the background, likewise linear
    int32_t lamp_count;
    rw_lamp lamps[RW_MAX_LAMPS];
} rw_lighting;

// The two amounts are from 0, which changes nothing, to 1.
typedef struct rw_variation {
    uint64_t seed;
    float colors, lighting;
} rw_variation;

// All zeros is the quickest: fast, and lit by the fixed scheme of lighting.h.
typedef struct rw_style {
    rw_quality quality;
    const rw_lighting *lighting; // needed for high quality, and for any variation
    rw_variation variation;
} rw_style;

bool rw_style_check(const rw_style *style, rw_error *error);

void rw_vary_lighting(rw_lighting *lighting, rw_variation variation);

// Changes one of an item's colours. Items that looked alike still do.
rw_color rw_vary_color(rw_color color, const rw_draw_item *item, rw_variation variation);

#endif
