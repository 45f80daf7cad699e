#include "render/fine_film.h"

#include <stdlib.h>

#define GOLDEN_ANGLE 2.39996323f

// A point of a sunflower's spiral. Its z goes from near 0 to near 1.
static rw_vec3 spiral(int ray, int place, int rays) {
    // Bayer's order, in which neighbouring pixels differ most.
    static const int order[RW_PATTERN_SIZE] = {0, 8,  2, 10, 12, 4, 14, 6,
                                               3, 11, 1, 9,  15, 7, 13, 5};
    // Each of a pixel's rays is also turned from the last, so that even alone they go all round.
    int number = ray * RW_PATTERN_SIZE + (order[place] + ray) % RW_PATTERN_SIZE;
    rw_sine_cosine turn = rw_sin_cos(GOLDEN_ANGLE * (float)number);
    return rw_v3(turn.cosine, turn.sine, ((float)number + 0.5f) / (float)(rays * RW_PATTERN_SIZE));
}

static void spread_points(rw_film *film) {
    for (int place = 0; place < RW_PATTERN_SIZE; place++) {
        for (int ray = 0; ray < RW_AMBIENT_RAYS; ray++) {
            rw_vec3 point = spiral(ray, place, RW_AMBIENT_RAYS);
            float z = 2.0f * point.z - 1.0f, radius = sqrtf(1.0f - z * z);
            film->on_sphere[ray][place] = rw_v3(radius * point.x, radius * point.y, z);
        }
        for (int ray = 0; ray < RW_SHADOW_RAYS; ray++) {
            rw_vec3 point = spiral(ray, place, RW_SHADOW_RAYS);
            film->on_disc[ray][place] = rw_scale(rw_horizontal(point), sqrtf(point.z));
        }
    }
}

static size_t with_margins(int pixels, int multiple) {
    return (size_t)((pixels + multiple - 1) / multiple * multiple) + 2 * (size_t)RW_PATTERN_SIDE;
}

static bool allocate_layers(rw_film *film, const rw_view *view, rw_error *error) {
    size_t stride = with_margins(view->width, RW_BLOCK_WIDTH);
    size_t layer = stride * with_margins(view->height, RW_BLOCK_HEIGHT);
    film->memory = calloc(RW_LAYER_COUNT * layer + RW_FINDINGS * stride, sizeof *film->memory);
    if (film->memory == NULL) {
        return rw_fail_memory(error);
    }
    film->stride = (ptrdiff_t)stride;
    for (size_t i = 0; i < RW_LAYER_COUNT; i++) {
        film->layers[i] = film->memory + i * layer + RW_PATTERN_SIDE * (stride + 1);
    }
    for (size_t i = 0; i < RW_FINDINGS; i++) {
        film->row[i] = film->memory + RW_LAYER_COUNT * layer + i * stride + RW_PATTERN_SIDE;
    }
    return true;
}

rw_film *rw_film_create(rw_canvas *canvas, rw_error *error) {
    rw_film *film = calloc(1, sizeof *film);
    if (film == NULL) {
        rw_fail_memory(error);
        return NULL;
    }
    if (!allocate_layers(film, &canvas->view, error) ||
        !rw_obstacles_gather(&film->obstacles, canvas, error)) {
        rw_film_destroy(film);
        return NULL;
    }
    spread_points(film);
    return film;
}

void rw_film_destroy(rw_film *film) {
    if (film != NULL) {
        rw_obstacles_free(&film->obstacles);
        free(film->memory);
        free(film);
    }
}
