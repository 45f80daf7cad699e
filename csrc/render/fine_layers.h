// Reads and writes the film, and says how well the surfaces at two pixels match.
#ifndef RW_RENDER_FINE_LAYERS_H
#define RW_RENDER_FINE_LAYERS_H

#include "render/fine_film.h"
#include "render/shading.h"

// The sheen of a ground that lies under everything, and shows only as shadows on the background.
#define SHEEN_OF_GROUND (RW_SHEEN_CEILING + 1)

LANE_FUNCTION vectors load_layers(const rw_film *film, int first, ptrdiff_t at) {
    return (vectors){load(film->layers[first] + at), load(film->layers[first + 1] + at),
                     load(film->layers[first + 2] + at)};
}

LANE_FUNCTION void store_layers(rw_film *film, int first, ptrdiff_t at, vectors values) {
    store(film->layers[first] + at, values.x);
    store(film->layers[first + 1] + at, values.y);
    store(film->layers[first + 2] + at, values.z);
}

// Puts the ground in place of the sky, wherever rays go down to it.
LANE_FUNCTION void add_ground(const rw_canvas *canvas, surfaces *seen) {
    const rw_obstacles *obstacles = &canvas->film->obstacles;
    if (obstacles->count == 0 || mask_bits(seen->is_sky) == 0) {
        return;
    }
    float drop = rw_min(obstacles->tree.bounds.low.z - canvas->view.pose.position.z, 0.0f);
    floats depth = divide(repeat(drop), seen->rays.z);
    ints is_met =
        both(seen->is_sky, both(is_less(zeros(), depth), is_less(depth, repeat(canvas->view.far))));
    seen->depth = choose(is_met, depth, seen->depth);
    seen->normal.z = choose(is_met, repeat(1.0f), seen->normal.z);
    seen->sheens = choose_int(is_met, repeat_int(SHEEN_OF_GROUND), seen->sheens);
}

LANE_FUNCTION void store_surfaces(rw_film *film, ptrdiff_t at, const surfaces *seen) {
    store(film->layers[RW_LAYER_DEPTH] + at, seen->depth);
    store_layers(film, RW_LAYER_NORMAL, at, seen->normal);
    store(film->layers[RW_LAYER_SHEEN] + at, to_floats(seen->sheens));
}

// Through the centres of eight pixels in a row.
LANE_FUNCTION vectors central_rays(const rw_canvas *canvas, int left, int top) {
    return rays_through(
        canvas, offset(lane_numbers(), (float)left - 0.5f * (float)(canvas->view.width - 1)),
        repeat((float)top - 0.5f * (float)(canvas->view.height - 1)));
}

// All but the colours and the parts. Here the ground is not sky.
LANE_FUNCTION void load_surfaces(const rw_canvas *canvas, int left, int top, surfaces *seen) {
    const rw_film *film = canvas->film;
    ptrdiff_t at = top * film->stride + left;
    seen->depth = load(film->layers[RW_LAYER_DEPTH] + at);
    seen->is_sky = is_at_most(seen->depth, zeros());
    seen->rays = central_rays(canvas, left, top);
    seen->normal = load_layers(film, RW_LAYER_NORMAL, at);
    seen->sheens = truncate_to_ints(load(film->layers[RW_LAYER_SHEEN] + at));
}

// The planes of some surfaces, for comparing with the film round their pixels.
typedef struct planes {
    ptrdiff_t at;
    vectors normal;
    floats sheens;
    // In the widths of pixels: each plane's level, and how far a ray rises for a metre of depth.
    floats level, rise, rise_across, rise_down;
} planes;

LANE_FUNCTION planes planes_of(const rw_canvas *canvas, const surfaces *seen, int left, int top) {
    floats per_depth = reciprocal(maximum(seen->depth, repeat(1e-6f)));
    vectors normal = seen->normal;
    return (planes){
        top * canvas->film->stride + left,
        normal,
        to_floats(seen->sheens),
        scale(dot(normal, seen->rays), canvas->focal_length),
        multiply(scale(dot(normal, central_rays(canvas, left, top)), canvas->focal_length),
                 per_depth),
        multiply(dot(normal, repeat_vector(canvas->camera_axes.x)), per_depth),
        multiply(dot(normal, repeat_vector(canvas->camera_axes.y)), per_depth)};
}

// From 0, where the pixel that is so far across and down lies in the same plane, to 1 and more
// where it has nothing to do with it.
LANE_FUNCTION floats mismatch(const rw_film *film, const planes *own, int across, int down) {
    ptrdiff_t at = own->at + down * film->stride + across;
    floats rise = add(
        own->rise, add(scale(own->rise_across, (float)across), scale(own->rise_down, (float)down)));
    floats gap =
        magnitude(subtract(multiply(load(film->layers[RW_LAYER_DEPTH] + at), rise), own->level));
    floats bend = subtract(repeat(1.0f), dot(own->normal, load_layers(film, RW_LAYER_NORMAL, at)));
    floats unlike = magnitude(subtract(own->sheens, load(film->layers[RW_LAYER_SHEEN] + at)));
    return add(add(scale(gap, 0.35f), scale(bend, 1.6f)), unlike);
}

#endif
