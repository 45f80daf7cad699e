// A high-quality frame. Light is worked out once, at the pixels' centres. Then the scene is drawn
// again at several points within each pixel, and each takes its light from the pixel most like it.
#ifndef RW_RENDER_FINE_DEVELOP_H
#define RW_RENDER_FINE_DEVELOP_H

#include "render/fine_pooling.h"
#include "render/fine_shadows.h"
#include "render/rasterize.h"
#include "render/resolve_lit.h"

#define SAMPLE_COUNT 8
#define GOOD_MATCH 0.15f

static void expose_row(rw_canvas *canvas, const patch *area, int left, int top,
                       const rw_frame *frame) {
    surfaces seen;
    read_surfaces(canvas, area, top % RW_TILE_SIDE, &seen);
    store_extras(*frame, find_stretch(canvas, left, top), &seen);
    add_ground(canvas, &seen);
    store_surfaces(canvas->film, top * canvas->film->stride + left, &seen);
}

static void borrow_light(const rw_film *film, const planes *own, lit *light) {
    *light = (lit){load_layers(film, RW_LAYER_DIFFUSE, own->at),
                   load_layers(film, RW_LAYER_SPECULAR, own->at)};
    floats least = mismatch(film, own, 0, 0);
    for (int i = 0; i < 9 && mask_bits(is_less(repeat(GOOD_MATCH), least)) != 0; i++) {
        int across = i % 3 - 1, down = i / 3 - 1;
        ptrdiff_t at = own->at + down * film->stride + across;
        floats other = offset(mismatch(film, own, across, down), GOOD_MATCH);
        ints is_better =
            both(is_less(other, least), is_less(zeros(), load(film->layers[RW_LAYER_DEPTH] + at)));
        least = choose(is_better, other, least);
        light->diffuse =
            choose_vectors(is_better, load_layers(film, RW_LAYER_DIFFUSE, at), light->diffuse);
        light->specular =
            choose_vectors(is_better, load_layers(film, RW_LAYER_SPECULAR, at), light->specular);
    }
}

static void sample_row(rw_canvas *canvas, const patch *area, int left, int top,
                       const rw_frame *frame) {
    (void)frame;
    rw_film *film = canvas->film;
    surfaces seen;
    lit light;
    read_surfaces(canvas, area, top % RW_TILE_SIDE, &seen);
    paint_surfaces(canvas, area, top % RW_TILE_SIDE, &seen);
    add_ground(canvas, &seen);
    planes own = planes_of(canvas, &seen, left, top);
    borrow_light(film, &own, &light);
    vectors sample = map_tones(
        add_vectors(multiply_vectors(linear_colors(seen.colors), light.diffuse), light.specular));
    if (mask_bits(seen.is_sky) != 0) {
        vectors sky = sky_colors(&canvas->lighting, seen.rays);
        // A ground that found no ground to borrow from must not take a lit surface's light.
        vectors shaded = multiply_vectors(sky, (vectors){clamp(light.diffuse.x, 0.0f, 1.0f),
                                                         clamp(light.diffuse.y, 0.0f, 1.0f),
                                                         clamp(light.diffuse.z, 0.0f, 1.0f)});
        sample = choose_vectors(
            seen.is_sky, choose_vectors(has_sheen(&seen, SHEEN_OF_GROUND), shaded, sky), sample);
    }
    store_layers(film, RW_LAYER_SUM, own.at,
                 add_vectors(load_layers(film, RW_LAYER_SUM, own.at), sample));
}

static void clear_sums(rw_film *film, int height) {
    for (int i = 0; i < 3; i++) {
        memset(film->layers[RW_LAYER_SUM + i], 0, (size_t)(height * film->stride) * sizeof(float));
    }
}

// Rounding by a fixed pattern hides the steps of a slow gradient, and does not flicker.
static void print_row(rw_canvas *canvas, const patch *area, int left, int top,
                      const rw_frame *frame) {
    (void)area;
    static const float roundings[2][RW_LANES] = {
        {0.125f, 0.625f, 0.125f, 0.625f, 0.125f, 0.625f, 0.125f, 0.625f},
        {0.875f, 0.375f, 0.875f, 0.375f, 0.875f, 0.375f, 0.875f, 0.375f}};
    vectors sum = load_layers(canvas->film, RW_LAYER_SUM, top * canvas->film->stride + left);
    store_some_colors(
        *frame, find_stretch(canvas, left, top),
        encode_colors(scale_vectors(sum, repeat(1.0f / SAMPLE_COUNT)), load(roundings[top % 2])));
}

// The tiles must hold the view through the pixels' centres.
static void develop(rw_canvas *canvas, rw_frame frame) {
    // In sixteenths of a pixel. No two share a row or a column.
    static const float shifts[SAMPLE_COUNT][2] = {{1, -3}, {-1, 3},  {5, 1}, {-3, -5},
                                                  {-5, 5}, {-7, -1}, {3, 7}, {7, -7}};
    visit_rows(canvas, expose_row, &frame);
    cast_shadows(canvas);
    find_light(canvas);
    clear_sums(canvas->film, canvas->view.height);
    float centre_x = canvas->centre_x, centre_y = canvas->centre_y;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        canvas->centre_x = centre_x - shifts[i][0] / 16.0f;
        canvas->centre_y = centre_y - shifts[i][1] / 16.0f;
        // Together the samples filter a texture, so each can take a sharper mipmap. That each
        // changes to the next at its own distance hides where.
        canvas->blur = 0.2f + 0.025f * (float)i;
        fill_tiles(canvas);
        visit_rows(canvas, sample_row, &frame);
    }
    visit_rows(canvas, print_row, &frame);
}

#endif
