// Textures on flat faces, a tile at a time. These are most of a frame's textured pixels, and as
// each row takes one mipmap, they cost half of what coats.h needs for any surface.
#ifndef RW_RENDER_COAT_FACES_H
#define RW_RENDER_COAT_FACES_H

#include "render/coats.h"

// Added to a smaller float, it leaves the nearest whole number in the lowest bits.
#define ROUNDER 0x1.8p23f

// One of a texture's two coordinates, for each row of a tile.
typedef struct track {
    floats across;
    float rates[RW_TILE_SIDE];
    float base;
    float steps[RW_TILE_SIDE]; // in one turn, of those that FRACTION_BITS count
    int32_t bits[RW_TILE_SIDE], lasts[RW_TILE_SIDE];
} track;

// Here the lanes are the tile's rows.
LANE_FUNCTION floats down_tile(gradient value, float x, floats y) {
    return offset(scale(y, value.down), value.across * x + value.centre);
}

LANE_FUNCTION void lay_track(const rw_ramp *ramp, const patch *area, int side_bits, ints levels,
                             track *along) {
    ints bits = greater_ints(subtract_ints(repeat_int(side_bits), levels), repeat_int(0));
    ints sides = shift_each_left(repeat_int(1), bits);
    along->across = scale(area->x, ramp->rate.across);
    store(along->rates, down_tile(ramp->rate, 0.0f, offset(lane_numbers(), area->y)));
    store(along->steps, scale(to_floats(sides), 1 << FRACTION_BITS));
    store_ints(along->bits, bits);
    store_ints(along->lasts, subtract_ints(sides, repeat_int(1)));
    along->base = ramp->base;
}

LANE_FUNCTION neighbours follow_track(const track *along, int row, floats depth) {
    floats turns = multiply(offset(along->across, along->rates[row]), depth);
    floats place = fraction(offset(turns, along->base));
    ints fine =
        to_bits(offset(scale(place, along->steps[row]), ROUNDER - (1 << (FRACTION_BITS - 1))));
    fine = both(fine, repeat_int(INT32_MAX)); // a NaN may have a sign
    ints last = repeat_int(along->lasts[row]);
    return (neighbours){both(shift_right(fine, FRACTION_BITS), last), last,
                        both(fine, repeat_int((1 << FRACTION_BITS) - 1))};
}

// Writes the colours of the rows whose bits are set, as if the face filled them. Each stage is a
// long chain, and taking every row through one before the next lets the processor overlap them.
LANE_FUNCTION void coat_face(const rw_facet *facet, float blur, const patch *area, unsigned rows,
                             const floats depths[RW_TILE_SIDE], ints colors[RW_TILE_SIDE]) {
    const rw_texture *texture = facet->texture;
    float x = area->left + 0.5f * (RW_TILE_SIDE - 1);
    floats y = offset(lane_numbers(), area->y),
           depth = magnitude(reciprocal(down_tile(facet->plane, x, y)));
    floats travel_u = multiply(down_tile(facet->u.rate, x, y), depth),
           travel_v = multiply(down_tile(facet->v.rate, x, y), depth);
    ints levels = find_levels(texture, find_spread(facet, blur, travel_u, travel_v, depth));
    track along_u, along_v;
    int32_t starts[RW_TILE_SIDE];
    lay_track(&facet->u, area, texture->width_bits, levels, &along_u);
    lay_track(&facet->v, area, texture->height_bits, levels, &along_v);
    store_ints(starts, look_up_nearby(texture->starts, RW_MAX_TEXTURE_BITS + 1, levels));
    squares found[RW_TILE_SIDE];
    for (unsigned left = rows; left != 0; left &= left - 1) {
        int row = first_lane(left);
        found[row] = squares_between(follow_track(&along_u, row, depths[row]),
                                     follow_track(&along_v, row, depths[row]),
                                     repeat_int(along_u.bits[row]), repeat_int(starts[row]));
    }
    const uint32_t *texels = texture->texels;
    ints tints = repeat_int(facet->color);
    for (unsigned left = rows; left != 0; left &= left - 1) {
        int row = first_lane(left);
        colors[row] = mix_squares(texels, &found[row], tints);
    }
}

static void coat_flat_facet(const rw_facet *facet, float blur, const patch *area, int32_t key,
                            const floats depths[RW_TILE_SIDE], ints colors[RW_TILE_SIDE]) {
    ints own[RW_TILE_SIDE], coated[RW_TILE_SIDE];
    unsigned rows = 0;
    for (int row = 0; row < RW_TILE_SIDE; row++) {
        own[row] = is_equal_int(shift_right(load_ints(area->tile->tags[row]), RW_LIGHT_BITS),
                                repeat_int(key));
        rows |= (unsigned)(mask_bits(own[row]) != 0) << row;
        coated[row] = colors[row];
    }
    coat_face(facet, blur, area, rows, depths, coated);
    for (int row = 0; row < RW_TILE_SIDE; row++) {
        colors[row] = choose_int(own[row], coated[row], colors[row]);
    }
}

// Replaces the colours of a tile's coated pixels. Triangles are often small, and go row by row.
LANE_FUNCTION void coat_tile(rw_canvas *canvas, const patch *area,
                             const floats depths[RW_TILE_SIDE], ints colors[RW_TILE_SIDE]) {
    for (int row = 0; row < area->end_row; row++) {
        for (unsigned left; (left = find_coated(colors[row])) != 0;) {
            int32_t key = area->tile->tags[row][first_lane(left)] >> RW_LIGHT_BITS;
            const rw_facet *facet = rw_facet_of(canvas, key);
            if (rw_is_flat_and_textured(facet) && key >> RW_AXIS_BITS <= canvas->item_count) {
                coat_flat_facet(facet, canvas->blur, area, key, depths, colors);
            } else {
                colors[row] = coat_row(canvas, *area, row, depths[row], colors[row]);
            }
        }
    }
}

#endif
