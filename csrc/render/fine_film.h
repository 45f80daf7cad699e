// The memory of a high-quality frame: what rays can hit, where to aim them, and images of floats.
#ifndef RW_RENDER_FINE_FILM_H
#define RW_RENDER_FINE_FILM_H

#include "render/fine_obstacles.h"

// Each pixel of a square with this side aims its rays differently, and they pool what they find.
#define RW_PATTERN_SIDE 4
#define RW_PATTERN_SIZE (RW_PATTERN_SIDE * RW_PATTERN_SIDE)

// The rays of one pixel: to what is round it, and to each light.
#define RW_AMBIENT_RAYS 8
#define RW_SHADOW_RAYS 4

// Pixels that are traced together: those of a block that have the same place in the pattern.
#define RW_BLOCK_WIDTH (4 * RW_PATTERN_SIDE)
#define RW_BLOCK_HEIGHT (2 * RW_PATTERN_SIDE)

typedef enum rw_film_layer {
    // The surface at each pixel's centre.
    RW_LAYER_DEPTH = 0,
    RW_LAYER_NORMAL = 1,
    RW_LAYER_SHEEN = 4,
    // What its own rays found: the shares of each light that reach it, and what it reflects.
    RW_LAYER_AMBIENT = 5,
    RW_LAYER_LAMPS = 8,
    RW_LAYER_REFLECTION = 11,
    RW_LAYER_SUN = 14,
    // The light that its colour is multiplied by, and the light that is added to that.
    RW_LAYER_DIFFUSE = 15,
    RW_LAYER_SPECULAR = 18,
    RW_LAYER_COUNT = 21,
    // The sum of its samples, once what the rays found is no longer needed.
    RW_LAYER_SUM = RW_LAYER_AMBIENT
} rw_film_layer;

#define RW_FINDINGS (RW_LAYER_DIFFUSE - RW_LAYER_AMBIENT)

typedef struct rw_film {
    rw_obstacles obstacles;
    // The first pixel of each layer. All round the image is a margin of sky, RW_PATTERN_SIDE wide.
    float *layers[RW_LAYER_COUNT];
    float *row[RW_FINDINGS]; // likewise, for one row of the findings
    ptrdiff_t stride;
    float *memory;
    // Points spread evenly over a unit sphere, and over a unit disc.
    rw_vec3 on_sphere[RW_AMBIENT_RAYS][RW_PATTERN_SIZE], on_disc[RW_SHADOW_RAYS][RW_PATTERN_SIZE];
} rw_film;

// For the canvas's view and list, or NULL.
rw_film *rw_film_create(rw_canvas *canvas, rw_error *error);
void rw_film_destroy(rw_film *film);

#endif
