// Textures on flat faces, a tile at a time. These are most of a frame's textured pixels, and as
// each row takes one mipmap, they cost far less than coats.h needs for any surface.
#ifndef RW_RENDER_COAT_FACES_H
#define RW_RENDER_COAT_FACES_H

#include "render/coats.h"

// Added to a smaller float, it leaves the nearest whole number in the lowest bits.
#define ROUNDER 0x1.8p23f

// One of a texture's two coordinates, for each row of a tile. It is counted in steps, of which a
// texel has as many as FRACTION_BITS can hold.
typedef struct track {
    floats across;
    float rates[RW_TILE_SIDE], bases[RW_TILE_SIDE];
    float steps[RW_TILE_SIDE];                        // in one turn
    int32_t bits[RW_TILE_SIDE], wholes[RW_TILE_SIDE]; // the second masks the texel's number
} track;

// How a face's texture lies on a tile.
typedef struct course {
    track u, v;
    int32_t starts[RW_TILE_SIDE]; // of each row's mipmap
} course;

// Here the lanes are the tile's rows.
LANE_FUNCTION floats down_tile(gradient value, float x, floats y) {
    return offset(scale(y, value.down), value.across * x + value.centre);
}

// `travel` is from the ramp's base to the middle of each row. Whole turns are taken off there, so
// that the steps are few enough for ROUNDER; and half a texel, to count from centres.
LANE_FUNCTION void lay_track(const rw_ramp *ramp, const patch *area, int side_bits, ints levels,
                             floats travel, track *along) {
    ints bits = greater_ints(subtract_ints(repeat_int(side_bits), levels), repeat_int(0));
    ints texel = repeat_int(1 << FRACTION_BITS), steps = shift_each_left(texel, bits);
    floats base = subtract(fraction(offset(travel, ramp->base)), travel);
    along->across = scale(area->x, ramp->rate.across);
    store(along->rates, down_tile(ramp->rate, 0.0f, offset(lane_numbers(), area->y)));
    store(along->bases,
          offset(multiply(base, to_floats(steps)), ROUNDER - (1 << (FRACTION_BITS - 1))));
    store(along->steps, to_floats(steps));
    store_ints(along->bits, bits);
    store_ints(along->wholes, subtract_ints(steps, texel));
}

LANE_FUNCTION void lay_course(const rw_facet *facet, float blur, const patch *area, course *laid) {
    const rw_texture *texture = facet->texture;
    float x = area->left + 0.5f * (RW_TILE_SIDE - 1);
    floats y = offset(lane_numbers(), area->y),
           depth = magnitude(reciprocal(down_tile(facet->plane, x, y)));
    floats travel_u = multiply(down_tile(facet->u.rate, x, y), depth),
           travel_v = multiply(down_tile(facet->v.rate, x, y), depth);
    ints levels = find_levels(texture, find_spread(facet, blur, travel_u, travel_v, depth));
    lay_track(&facet->u, area, texture->width_bits, levels, travel_u, &laid->u);
    lay_track(&facet->v, area, texture->height_bits, levels, travel_v, &laid->v);
    store_ints(laid->starts, look_up_nearby(texture->starts, RW_MAX_TEXTURE_BITS + 1, levels));
}

// The steps to each pixel of a row, under higher bits that mean nothing.
LANE_FUNCTION ints follow_track(const track *along, int row, floats depth) {
    floats turns = multiply(offset(along->across, along->rates[row]), depth);
    return to_bits(offset(scale(turns, along->steps[row]), along->bases[row]));
}

LANE_FUNCTION ints whole_steps(const track *along, int row, ints steps) {
    return both(steps, repeat_int(along->wholes[row]));
}

LANE_FUNCTION neighbours neighbours_on(const track *along, int row, floats depth) {
    ints steps = follow_track(along, row, depth);
    return (neighbours){shift_right(whole_steps(along, row, steps), FRACTION_BITS),
                        repeat_int(along->wholes[row] >> FRACTION_BITS),
                        both(steps, repeat_int((1 << FRACTION_BITS) - 1))};
}

// The pixels of a tile that show one face, and the rows that have any.
typedef struct share {
    ints lanes[RW_TILE_SIDE];
    int first_row, end_row;
} share;

// Here and below, `own` is NULL, as a constant, for a face that fills the tile.
LANE_FUNCTION void put_row(const share *own, int row, ints found, ints colors[RW_TILE_SIDE]) {
    colors[row] = own != NULL ? choose_int(own->lanes[row], found, colors[row]) : found;
}

// Each stage is a long chain, and taking every row through one before the next lets the processor
// overlap them.
LANE_FUNCTION void coat_with_texels(const rw_facet *facet, const course *laid, const share *own,
                                    const floats depths[RW_TILE_SIDE], ints colors[RW_TILE_SIDE]) {
    int first = own != NULL ? own->first_row : 0, end = own != NULL ? own->end_row : RW_TILE_SIDE;
    squares found[RW_TILE_SIDE];
    for (int row = first; row < end; row++) {
        found[row] = squares_between(neighbours_on(&laid->u, row, depths[row]),
                                     neighbours_on(&laid->v, row, depths[row]),
                                     repeat_int(laid->u.bits[row]), repeat_int(laid->starts[row]));
    }
    const uint32_t *texels = facet->texture->texels;
    ints tints = repeat_int(facet->color);
    for (int row = first; row < end; row++) {
        put_row(own, row, mix_squares(texels, &found[row], tints), colors);
    }
}

// The darkest shade is mixed as 16 times 255, and multiplies this in fractions of 2 to the 15th.
LANE_FUNCTION int32_t find_loss(int32_t tint, uint8_t darkest) {
    return (tint & 0xff) * (255 - darkest) * 2064 >> 16;
}

LANE_FUNCTION ink ink_of(const rw_facet *facet) {
    rw_color darkest = facet->texture->darkest;
    int32_t tint = facet->color;
    return make_ink(tint,
                    (int32_t[]){find_loss(tint, darkest.red), find_loss(tint >> 8, darkest.green),
                                find_loss(tint >> 16, darkest.blue)});
}

// Where each pixel is in its row's mipmap, for the tables that have a whole square at each place.
typedef struct bearings {
    ints across[RW_TILE_SIDE], down[RW_TILE_SIDE];
    int32_t places[RW_TILE_SIDE][RW_LANES];
} bearings;

LANE_FUNCTION void take_bearings(const course *laid, int row, floats depth, bearings *found) {
    ints across = found->across[row] = follow_track(&laid->u, row, depth);
    ints down = found->down[row] = follow_track(&laid->v, row, depth);
    ints above = shift_each_left(whole_steps(&laid->v, row, down), repeat_int(laid->u.bits[row]));
    spill(found->places[row],
          shift_right(either(above, whole_steps(&laid->u, row, across)), FRACTION_BITS));
}

LANE_FUNCTION void coat_from_table(const rw_facet *facet, const course *laid, const share *own,
                                   const floats depths[RW_TILE_SIDE], ints colors[RW_TILE_SIDE]) {
    int first = own != NULL ? own->first_row : 0, end = own != NULL ? own->end_row : RW_TILE_SIDE;
    bearings at;
    for (int row = first; row < end; row++) {
        take_bearings(laid, row, depths[row], &at);
    }
    const uint32_t *shades = facet->texture->shades;
    if (shades != NULL) {
        ink with = ink_of(facet);
        for (int row = first; row < end; row++) {
            ints corners = look_up(shades + laid->starts[row], at.places[row]);
            put_row(own, row, mix_shades(corners, at.across[row], at.down[row], with), colors);
        }
        return;
    }
    const rw_texel_square *stored = facet->texture->squares;
    int32_t skipped = facet->texture->first_square;
    ints tints = repeat_int(facet->color);
    for (int row = first; row < end; row++) {
        ints mixed = mix_stored_squares(stored + (laid->starts[row] - skipped), at.places[row],
                                        at.across[row], at.down[row], tints);
        put_row(own, row, mixed, colors);
    }
}

LANE_FUNCTION void coat_face(const rw_facet *facet, float blur, const patch *area, const share *own,
                             const floats depths[RW_TILE_SIDE], ints colors[RW_TILE_SIDE]) {
    course laid;
    lay_course(facet, blur, area, &laid);
    ints is_large = is_less_int(load_ints(laid.starts), repeat_int(facet->texture->first_square));
    if (mask_bits(is_large) == 0) {
        coat_from_table(facet, &laid, own, depths, colors);
    } else {
        coat_with_texels(facet, &laid, own, depths, colors);
    }
}

// A set of a tile's pixels has a bit for each, row after row.
LANE_FUNCTION uint64_t in_row(unsigned lanes, int row) {
    return (uint64_t)lanes << RW_LANES * row;
}

// Returns the pixels that show the facet, as the first of those `waiting` must.
static uint64_t coat_flat_facet(const rw_facet *facet, float blur, const patch *area, int32_t key,
                                uint64_t waiting, const floats depths[RW_TILE_SIDE],
                                ints colors[RW_TILE_SIDE]) {
    share own;
    uint64_t shown = 0;
    for (int row = 0; row < RW_TILE_SIDE; row++) {
        own.lanes[row] = is_equal_int(shift_right(load_ints(area->tile->tags[row]), RW_LIGHT_BITS),
                                      repeat_int(key));
        shown |= in_row(mask_bits(own.lanes[row]), row);
    }
    own.first_row = __builtin_ctzll(waiting) / RW_LANES;
    own.end_row = RW_TILE_SIDE - __builtin_clzll(shown & waiting) / RW_LANES;
    coat_face(facet, blur, area, &own, depths, colors);
    return shown;
}

// Replaces the colours of a tile's coated pixels. Triangles are often small, and go row by row.
// What is left to do is not read from the colours, or each branch would wait for their sampling.
LANE_FUNCTION void coat_tile(rw_canvas *canvas, const patch *area,
                             const floats depths[RW_TILE_SIDE], ints colors[RW_TILE_SIDE]) {
    uint64_t waiting = 0;
    for (int row = 0; row < RW_TILE_SIDE; row++) {
        waiting |= in_row(find_coated(colors[row]), row);
    }
    waiting &= UINT64_MAX >> RW_LANES * (RW_TILE_SIDE - area->end_row);
    while (waiting != 0) {
        int pixel = __builtin_ctzll(waiting), row = pixel / RW_LANES;
        int32_t key = area->tile->tags[row][pixel % RW_LANES] >> RW_LIGHT_BITS;
        const rw_facet *facet = rw_facet_of(canvas, key);
        if (rw_is_flat_and_textured(facet) && key >> RW_AXIS_BITS <= canvas->item_count) {
            waiting &= ~coat_flat_facet(facet, canvas->blur, area, key, waiting, depths, colors);
        } else {
            colors[row] = coat_row(canvas, *area, row, depths[row], colors[row]);
            waiting &= ~in_row(ALL_LANES, row);
        }
    }
}

#endif
