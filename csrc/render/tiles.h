// What all shapes share: finding the tiles that one may show in, and the depth test.
#ifndef RW_RENDER_TILES_H
#define RW_RENDER_TILES_H

#include "render/lanes.h"
#include "render/placement.h"

// Depths within this fraction of each other count as equal, and the item earlier in the list wins.
// It is well above rounding errors, so coplanar faces do not flicker, and is 0.12 mm at 15 m.
#define DEPTH_TOLERANCE 8e-6f

// Bounds are widened by this many pixels to allow for rounding.
#define BOUNDS_MARGIN 0.03f

// A convex region of the image, and a limit on how near anything in it is.
typedef struct outline {
    gradient edges[6];  // none is negative inside
    gradient fronts[3]; // nothing is nearer than any of these
    int edge_count, front_count;
    float nearest;
    rw_rectangle bounds;
} outline;

// The rows of one tile that lie within some bounds.
typedef struct patch {
    rw_tile *tile;
    float left, y; // image coordinates of the tile's first pixel
    floats x;      // and of each column
    int first_row, end_row;
} patch;

typedef struct rectangles {
    int32_t left[RW_LANES], top[RW_LANES], right[RW_LANES], bottom[RW_LANES];
} rectangles;

LANE_FUNCTION floats evaluate(gradient value, floats x, float y) {
    return offset(scale(x, value.across), value.down * y + value.centre);
}

// The pixels, along one side of the image, whose rays have slopes from `low` to `high`.
LANE_FUNCTION ints find_span(const rw_canvas *canvas, int size, float centre, floats low,
                             floats high, int32_t *first, int32_t *end) {
    float side = (float)size, back = side - centre + BOUNDS_MARGIN,
          start = centre + 1.0f + BOUNDS_MARGIN;
    // Counting the first pixel from the far side makes truncation round it up.
    floats skipped = clamp(offset(scale(low, -canvas->focal_length), back), 0.0f, side);
    ints firsts = truncate_to_ints(subtract(repeat(side), to_floats(truncate_to_ints(skipped))));
    ints ends =
        truncate_to_ints(clamp(offset(scale(high, canvas->focal_length), start), 0.0f, side));
    store_ints(first, firsts);
    store_ints(end, ends);
    return is_less_int(firsts, ends);
}

// The pixels between ranges of x / z and y / z. Returns the lanes that have any.
LANE_FUNCTION unsigned find_rectangles(const rw_canvas *canvas, floats left, floats top,
                                       floats right, floats bottom, rectangles *found) {
    ints wide = find_span(canvas, canvas->view.width, canvas->centre_x, left, right, found->left,
                          found->right);
    ints tall = find_span(canvas, canvas->view.height, canvas->centre_y, top, bottom, found->top,
                          found->bottom);
    return mask_bits(both(wide, tall));
}

LANE_FUNCTION rw_rectangle rectangle_in_lane(const rectangles *all, int lane) {
    return (rw_rectangle){all->left[lane], all->top[lane], all->right[lane], all->bottom[lane]};
}

// The tiles that a rectangle of pixels touches.
LANE_FUNCTION rw_rectangle tiles_under(rw_rectangle pixels) {
    return (rw_rectangle){pixels.left / RW_TILE_SIDE, pixels.top / RW_TILE_SIDE,
                          (pixels.right + RW_TILE_SIDE - 1) / RW_TILE_SIDE,
                          (pixels.bottom + RW_TILE_SIDE - 1) / RW_TILE_SIDE};
}

// Which of eight tiles in a row could show something this near.
LANE_FUNCTION unsigned open_tiles(const rw_canvas *canvas, int column, int row, floats nearness) {
    floats backdrops = load(&canvas->backdrops[row * canvas->columns + column]);
    return mask_bits(is_less(backdrops, scale(nearness, 1.0f + 2.0f * DEPTH_TOLERANCE)));
}

// True if what has been drawn hides everything within the bounds that is no nearer than `nearest`.
LANE_FUNCTION bool is_hidden(const rw_canvas *canvas, rw_rectangle bounds, float nearest) {
    rw_rectangle tiles = tiles_under(bounds);
    for (int column = tiles.left; column < tiles.right; column += RW_LANES) {
        unsigned open = 0;
        for (int row = tiles.top; row < tiles.bottom; row++) {
            open |= open_tiles(canvas, column, row, repeat(nearest));
        }
        if (open & leading_lanes(tiles.right - column)) {
            return false;
        }
    }
    return true;
}

// Raises a gradient so that, at a tile's centre, it is at least what it was anywhere in the tile.
LANE_FUNCTION gradient widen_to_tile(gradient value) {
    float reach = 0.5f * (RW_TILE_SIDE - 1) + BOUNDS_MARGIN;
    value.centre += reach * (fabsf(value.across) + fabsf(value.down));
    return value;
}

LANE_FUNCTION floats least_in_tiles(const gradient *values, int count, floats x, float y,
                                    float limit) {
    floats least = repeat(limit);
    for (int i = 0; i < count; i++) {
        least = minimum(evaluate(widen_to_tile(values[i]), x, y), least);
    }
    return least;
}

// Lists in canvas->places the tiles where the outline is not hidden, and returns their number.
static int find_tiles(rw_canvas *canvas, const outline *shape) {
    const float to_centre = 0.5f * (RW_TILE_SIDE - 1);
    rw_rectangle tiles = tiles_under(shape->bounds);
    int count = 0;
    for (int row = tiles.top; row < tiles.bottom; row++) {
        float y = (float)(row * RW_TILE_SIDE) + to_centre - canvas->centre_y;
        for (int column = tiles.left; column < tiles.right; column += RW_LANES) {
            floats x = offset(scale(lane_numbers(), RW_TILE_SIDE),
                              (float)(column * RW_TILE_SIDE) + to_centre - canvas->centre_x);
            floats nearest =
                least_in_tiles(shape->fronts, shape->front_count, x, y, shape->nearest);
            unsigned open =
                open_tiles(canvas, column, row, nearest) & leading_lanes(tiles.right - column);
            if (open == 0) {
                continue;
            }
            floats inside = least_in_tiles(shape->edges, shape->edge_count, x, y, 0.0f);
            for (open &= mask_bits(is_at_most(zeros(), inside)); open != 0; open &= open - 1) {
                canvas->places[count++] =
                    (rw_tile_place){(int16_t)(column + first_lane(open)), (int16_t)row};
            }
        }
    }
    return count;
}

LANE_FUNCTION rw_tile *tile_at(const rw_canvas *canvas, rw_tile_place place) {
    return &canvas->tiles[place.row * canvas->columns + place.column];
}

LANE_FUNCTION patch open_patch(const rw_canvas *canvas, rw_tile_place place, rw_rectangle bounds) {
    int top = place.row * RW_TILE_SIDE;
    float left = (float)(place.column * RW_TILE_SIDE) - canvas->centre_x;
    return (patch){.tile = tile_at(canvas, place),
                   .left = left,
                   .x = offset(lane_numbers(), left),
                   .y = (float)top - canvas->centre_y,
                   .first_row = bounds.top > top ? bounds.top - top : 0,
                   .end_row =
                       bounds.bottom - top < RW_TILE_SIDE ? bounds.bottom - top : RW_TILE_SIDE};
}

// The lanes in which a surface is beyond the near plane and in front of what the row shows.
// `item_tag` has no light in it.
LANE_FUNCTION ints passes_depth_test(const rw_tile *tile, int row, floats nearness, ints item_tag,
                                     float near_plane) {
    ints is_later = is_less_int(load_ints(tile->tags[row]), item_tag);
    floats handicap =
        choose(is_later, repeat(1.0f - DEPTH_TOLERANCE), repeat(1.0f + DEPTH_TOLERANCE));
    return both(is_less(load(tile->nearness[row]), multiply(nearness, handicap)),
                is_at_most(nearness, repeat(near_plane)));
}

LANE_FUNCTION void write_row(rw_tile *tile, int row, ints mask, floats nearness, ints tags) {
    store(tile->nearness[row], choose(mask, nearness, load(tile->nearness[row])));
    store_ints(tile->tags[row], choose_int(mask, tags, load_ints(tile->tags[row])));
}

// Lets what has been drawn in a tile hide later items.
LANE_FUNCTION void update_backdrop(rw_canvas *canvas, const rw_tile *tile) {
    floats farthest = load(tile->nearness[0]);
    for (int row = 1; row < RW_TILE_SIDE; row++) {
        farthest = minimum(farthest, load(tile->nearness[row]));
    }
    canvas->backdrops[tile - canvas->tiles] = smallest_lane(farthest);
}

static void clear_tiles(rw_canvas *canvas) {
    floats farthest = repeat(canvas->farthest);
    for (int i = 0; i < canvas->columns * canvas->rows; i++) {
        rw_tile *tile = &canvas->tiles[i];
        for (int row = 0; row < RW_TILE_SIDE; row++) {
            store(tile->nearness[row], farthest);
            store_ints(tile->tags[row], repeat_int(0));
        }
        canvas->backdrops[i] = canvas->farthest;
    }
}

#endif
