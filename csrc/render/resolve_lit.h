// Resolves a fast frame that has lights, normals or parts, by way of each pixel's surface.
#ifndef RW_RENDER_RESOLVE_LIT_H
#define RW_RENDER_RESOLVE_LIT_H

#include "render/shading.h"

LANE_FUNCTION void store_some_colors(rw_frame frame, stretch at, ints colors) {
    if (at.count == RW_LANES) {
        store_colors(frame.rgb + 3 * at.first, colors);
        return;
    }
    uint8_t rgb[3 * RW_LANES];
    store_colors(rgb, colors);
    memcpy(frame.rgb + 3 * at.first, rgb, 3 * (size_t)at.count);
}

static void store_lit(const rw_canvas *canvas, const surfaces *seen, rw_frame frame, stretch at) {
    lit sun, lamps;
    shine(canvas, seen, &sun, &lamps);
    vectors diffuse = add_vectors(ambient_light(&canvas->lighting, seen),
                                  add_vectors(sun.diffuse, lamps.diffuse));
    vectors light = map_tones(add_vectors(multiply_vectors(linear_colors(seen->colors), diffuse),
                                          add_vectors(sun.specular, lamps.specular)));
    if (mask_bits(seen->is_sky) != 0) {
        light = choose_vectors(seen->is_sky, sky_colors(&canvas->lighting, seen->rays), light);
    }
    store_some_colors(frame, at, encode_colors(light, repeat(0.5f)));
}

// Calls a function for each row of each tile, with the column and the row of its first pixel.
typedef void row_visitor(rw_canvas *canvas, const patch *area, int left, int top,
                         const rw_frame *frame);

static void visit_rows(rw_canvas *canvas, row_visitor *visit, const rw_frame *frame) {
    for (int row = 0; row < canvas->rows; row++) {
        for (int column = 0; column < canvas->columns; column++) {
            patch area = open_patch(canvas, (rw_tile_place){(int16_t)column, (int16_t)row},
                                    (rw_rectangle){.bottom = canvas->view.height});
            for (int i = 0; i < area.end_row; i++) {
                visit(canvas, &area, column * RW_TILE_SIDE, row * RW_TILE_SIDE + i, frame);
            }
        }
    }
}

static void resolve_surfaces(rw_canvas *canvas, const patch *area, int left, int top,
                             const rw_frame *frame) {
    surfaces seen;
    stretch at = find_stretch(canvas, left, top);
    read_surfaces(canvas, area, top % RW_TILE_SIDE, &seen);
    if (frame->normals != NULL || frame->parts != NULL) {
        store_extras(*frame, at, &seen);
    }
    if (!canvas->needs_light && canvas->film == NULL) {
        paint_surfaces(canvas, area, top % RW_TILE_SIDE, &seen);
        store_lit(canvas, &seen, *frame, at);
    }
}

#endif
