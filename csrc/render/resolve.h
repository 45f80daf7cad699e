// Turns the tiles' nearness and tags into the caller's colour, depth and ids. Each pixel is
// coloured once, however many surfaces were drawn over it.
#ifndef RW_RENDER_RESOLVE_H
#define RW_RENDER_RESOLVE_H

#include "render/coats.h"
#include "render/lighting.h"

typedef struct pixels {
    ints colors, brightness, ids;
    floats depth;
} pixels;

// `ray_squared` is the square of each ray's length at a depth of one. The colours are not yet
// dimmed to their `brightness`.
LANE_FUNCTION pixels resolve_row(const rw_paint *paints, const rw_tile *tile, int row,
                                 floats ray_squared) {
    ints tags = load_ints(tile->tags[row]), items = shift_right(tags, RW_PAINT_SHIFT);
    int32_t first = tile->tags[row][0] >> RW_PAINT_SHIFT;
    pixels result = {.colors = repeat_int(paints[first].color),
                     .ids = repeat_int(paints[first].id)};
    if (mask_bits(is_equal_int(items, repeat_int(first))) != ALL_LANES) {
        load_paints(paints, items, &result.colors, &result.ids);
    }
    ints is_sky = is_equal_int(items, repeat_int(0));
    floats nearness = load(tile->nearness[row]);
    result.depth = choose(is_sky, zeros(), reciprocal(nearness));
    ints level = brightness(both(tags, repeat_int(RW_FULL_LIGHT)), nearness, ray_squared);
    result.brightness = choose_int(is_sky, repeat_int(FULL_BRIGHTNESS), level);
    return result;
}

LANE_FUNCTION void store_pixels(rw_frame frame, size_t at, pixels row) {
    store_colors(frame.rgb + 3 * at, dim_colors(row.colors, row.brightness));
    store(frame.depth + at, row.depth);
    store_ints(frame.ids + at, row.ids);
}

// For the right-hand end of an image whose width is not a whole number of tiles.
LANE_FUNCTION void store_some_pixels(rw_frame frame, size_t at, pixels row, size_t count) {
    uint8_t rgb[3 * RW_LANES];
    float depth[RW_LANES];
    rw_id ids[RW_LANES];
    store_pixels((rw_frame){rgb, depth, .ids = ids}, 0, row);
    memcpy(frame.rgb + 3 * at, rgb, 3 * count);
    memcpy(frame.depth + at, depth, count * sizeof *depth);
    memcpy(frame.ids + at, ids, count * sizeof *ids);
}

// `has_coats` is a constant at each call, so that frames without them pay nothing.
LANE_FUNCTION void resolve_tile(rw_canvas *canvas, rw_tile_place place, rw_frame frame,
                                bool has_coats) {
    size_t width = (size_t)canvas->view.width, left = (size_t)place.column * RW_TILE_SIDE;
    size_t at = (size_t)place.row * RW_TILE_SIDE * width + left;
    patch area = open_patch(canvas, place, (rw_rectangle){.bottom = canvas->view.height});
    float pixel_size = (float)canvas->pixel_size;
    floats level_ray_squared = offset(square(scale(area.x, pixel_size)), 1.0f);
    const rw_paint *paints = canvas->paints;
    for (int row = 0; row < area.end_row; row++, at += width) {
        float slope = (area.y + (float)row) * pixel_size;
        pixels result =
            resolve_row(paints, area.tile, row, offset(level_ray_squared, slope * slope));
        if (has_coats && find_coated(result.colors) != 0) {
            result.colors = coat_row(canvas, area, row, result.depth, result.colors);
        }
        if (left + RW_LANES <= width) {
            store_pixels(frame, at, result);
        } else {
            store_some_pixels(frame, at, result, width - left);
        }
    }
}

static void resolve(rw_canvas *canvas, rw_frame frame) {
    for (int row = 0; row < canvas->rows; row++) {
        for (int column = 0; column < canvas->columns; column++) {
            rw_tile_place place = {(int16_t)column, (int16_t)row};
            if (canvas->has_coats) {
                resolve_tile(canvas, place, frame, true);
            } else {
                resolve_tile(canvas, place, frame, false);
            }
        }
    }
}

#endif
