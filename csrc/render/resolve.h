// Turns the tiles' nearness and tags into the caller's colour, depth and ids. Each pixel is
// coloured once, however many surfaces were drawn over it.
#ifndef RW_RENDER_RESOLVE_H
#define RW_RENDER_RESOLVE_H

#include "render/coat_faces.h"
#include "render/lighting.h"

typedef struct pixels {
    ints colors, brightness, ids;
    floats depth;
} pixels;

// `ray_squared` is the square of each ray's length at a depth of one. The colours are not yet
// dimmed to their `brightness`.
LANE_FUNCTION pixels resolve_row(const rw_pixel_paint *paints, const rw_tile *tile, int row,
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

// What stays the same down a tile.
typedef struct column_of_pixels {
    patch area;
    floats level_ray_squared;
    float pixel_size;
    size_t at, width, count;
} column_of_pixels;

LANE_FUNCTION column_of_pixels open_column(const rw_canvas *canvas, rw_tile_place place) {
    size_t width = (size_t)canvas->view.width, left = (size_t)place.column * RW_TILE_SIDE;
    patch area = open_patch(canvas, place, (rw_rectangle){.bottom = canvas->view.height});
    float pixel_size = (float)canvas->pixel_size;
    return (column_of_pixels){area,       offset(square(scale(area.x, pixel_size)), 1.0f),
                              pixel_size, (size_t)place.row * RW_TILE_SIDE * width + left,
                              width,      width - left};
}

LANE_FUNCTION floats ray_squared_in(const column_of_pixels *column, int row) {
    float slope = (column->area.y + (float)row) * column->pixel_size;
    return offset(column->level_ray_squared, slope * slope);
}

LANE_FUNCTION void store_row(rw_frame frame, const column_of_pixels *column, int row,
                             pixels result) {
    size_t at = column->at + (size_t)row * column->width;
    if (column->count >= RW_LANES) {
        store_pixels(frame, at, result);
    } else {
        store_some_pixels(frame, at, result, column->count);
    }
}

// Whether every pixel has the same tag, and not the sky's.
LANE_FUNCTION bool is_one_facet(const rw_tile *tile) {
    ints first = repeat_int(tile->tags[0][0]), same = is_equal_int(first, load_ints(tile->tags[0]));
    for (int row = 1; row < RW_TILE_SIDE; row++) {
        same = both(same, is_equal_int(first, load_ints(tile->tags[row])));
    }
    return mask_bits(same) == ALL_LANES && tile->tags[0][0] != 0;
}

// Most tiles show one flat face, whose paint and light are then found once. `facet` is NULL, as a
// constant, unless that has a texture.
LANE_FUNCTION void resolve_face(const rw_canvas *canvas, const column_of_pixels *column,
                                const rw_facet *facet, rw_frame frame) {
    const rw_tile *tile = column->area.tile;
    rw_pixel_paint paint = canvas->paints[tile->tags[0][0] >> RW_PAINT_SHIFT];
    ints light = repeat_int(tile->tags[0][0] & RW_FULL_LIGHT), colors[RW_TILE_SIDE];
    floats depths[RW_TILE_SIDE];
    if (facet != NULL) {
        for (int row = 0; row < RW_TILE_SIDE; row++) {
            depths[row] = reciprocal(load(tile->nearness[row]));
        }
        coat_face(facet, canvas->blur, &column->area, NULL, depths, colors);
    }
    for (int row = 0; row < RW_TILE_SIDE; row++) {
        floats nearness = load(tile->nearness[row]);
        pixels result = {facet != NULL ? colors[row] : repeat_int(paint.color),
                         brightness(light, nearness, ray_squared_in(column, row)),
                         repeat_int(paint.id), facet != NULL ? depths[row] : reciprocal(nearness)};
        store_pixels(frame, column->at + (size_t)row * column->width, result);
    }
}

LANE_FUNCTION bool is_whole_face(const column_of_pixels *column) {
    return column->count >= RW_LANES && column->area.end_row == RW_TILE_SIDE &&
           is_one_facet(column->area.tile);
}

static void resolve_plain_tile(const rw_canvas *canvas, rw_tile_place place, rw_frame frame) {
    column_of_pixels column = open_column(canvas, place);
    if (is_whole_face(&column)) {
        resolve_face(canvas, &column, NULL, frame);
        return;
    }
    const rw_pixel_paint *paints = canvas->paints;
    for (int row = 0; row < column.area.end_row; row++) {
        store_row(frame, &column, row,
                  resolve_row(paints, column.area.tile, row, ray_squared_in(&column, row)));
    }
}

static void resolve_coated_tile(rw_canvas *canvas, rw_tile_place place, rw_frame frame) {
    column_of_pixels column = open_column(canvas, place);
    if (is_whole_face(&column)) {
        int32_t tag = column.area.tile->tags[0][0];
        if (canvas->paints[tag >> RW_PAINT_SHIFT].color >= 0) {
            resolve_face(canvas, &column, NULL, frame);
            return;
        }
        const rw_facet *facet = rw_facet_of(canvas, tag >> RW_LIGHT_BITS);
        if (rw_is_flat_and_textured(facet)) {
            resolve_face(canvas, &column, facet, frame);
            return;
        }
    }
    pixels rows[RW_TILE_SIDE];
    floats depths[RW_TILE_SIDE];
    ints colors[RW_TILE_SIDE];
    for (int row = 0; row < RW_TILE_SIDE; row++) {
        rows[row] =
            resolve_row(canvas->paints, column.area.tile, row, ray_squared_in(&column, row));
        depths[row] = rows[row].depth;
        colors[row] = rows[row].colors;
    }
    coat_tile(canvas, &column.area, depths, colors);
    for (int row = 0; row < column.area.end_row; row++) {
        rows[row].colors = colors[row];
        store_row(frame, &column, row, rows[row]);
    }
}

static void resolve(rw_canvas *canvas, rw_frame frame) {
    for (int row = 0; row < canvas->rows; row++) {
        for (int column = 0; column < canvas->columns; column++) {
            rw_tile_place place = {(int16_t)column, (int16_t)row};
            if (canvas->has_coats) {
                resolve_coated_tile(canvas, place, frame);
            } else {
                resolve_plain_tile(canvas, place, frame);
            }
        }
    }
}

#endif
