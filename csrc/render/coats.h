// The colours of textured pixels: the four nearest texels of the mipmap that suits each, mixed.
#ifndef RW_RENDER_COATS_H
#define RW_RENDER_COATS_H

#include "render/facets.h"
#include "render/tiles.h"

// A place on a texture has this many bits, of which FRACTION_BITS lie within a texel.
#define PLACE_BITS 23
#define FRACTION_BITS 6

// Where some lanes are on a texture.
typedef struct spots {
    floats u, v;
    floats spread; // the texels of the largest level that a pixel spans
} spots;

// The texel before each place, along one side of a texture, and how far the place is past it.
typedef struct neighbours {
    ints texel, last, fraction; // `last` is the texture's
} neighbours;

LANE_FUNCTION unsigned find_coated(ints colors) {
    return mask_bits(is_less_int(colors, repeat_int(0)));
}

LANE_FUNCTION floats evaluate_ramp(const rw_ramp *ramp, floats x, float y, floats depth) {
    return offset(multiply(evaluate(ramp->rate, x, y), depth), ramp->base);
}

// The most that a coordinate changes by from pixel to pixel, over the depth. `travel` is how far
// it is from its ramp's base.
LANE_FUNCTION floats find_pace(const rw_ramp *ramp, gradient plane, floats travel) {
    return maximum(magnitude(subtract(repeat(ramp->rate.across), scale(travel, plane.across))),
                   magnitude(subtract(repeat(ramp->rate.down), scale(travel, plane.down))));
}

LANE_FUNCTION floats find_spread(const rw_facet *facet, float blur, floats travel_u,
                                 floats travel_v, floats depth) {
    floats along_u = scale(find_pace(&facet->u, facet->plane, travel_u),
                           blur * (float)(2 << facet->texture->width_bits));
    floats along_v = scale(find_pace(&facet->v, facet->plane, travel_v),
                           blur * (float)(2 << facet->texture->height_bits));
    return multiply(maximum(along_u, along_v), depth);
}

LANE_FUNCTION spots find_spots(const rw_facet *facet, float blur, floats x, float y, floats depth) {
    floats travel_u = multiply(evaluate(facet->u.rate, x, y), depth),
           travel_v = multiply(evaluate(facet->v.rate, x, y), depth);
    return (spots){offset(travel_u, facet->u.base), offset(travel_v, facet->v.base),
                   find_spread(facet, blur, travel_u, travel_v, depth)};
}

// A float's exponent is its logarithm, rounded down.
LANE_FUNCTION ints find_levels(const rw_texture *texture, floats spread) {
    spread = clamp(spread, 1.0f, (float)(1 << (texture->level_count - 1)));
    return subtract_ints(shift_right(to_bits(spread), 23), repeat_int(127));
}

LANE_FUNCTION neighbours find_neighbours(floats place, ints side_bits) {
    // From 1 to 2, a float's lowest bits are its fraction. Any other value still gives some texel.
    ints turn = repeat_int((1 << PLACE_BITS) - 1);
    ints fixed = both(to_bits(offset(fraction(place), 1.0f)), turn);
    ints unused = subtract_ints(repeat_int(PLACE_BITS), side_bits);
    // Half a texel is taken off to count from centres.
    fixed = both(
        subtract_ints(fixed, shift_each_right(repeat_int(1 << (PLACE_BITS - 1)), side_bits)), turn);
    ints fine = shift_each_right(fixed, subtract_ints(unused, repeat_int(FRACTION_BITS)));
    return (neighbours){shift_right(fine, FRACTION_BITS), shift_each_right(turn, unused),
                        both(fine, repeat_int((1 << FRACTION_BITS) - 1))};
}

// Where the four texels round each spot are, and how far it is from the first.
typedef struct squares {
    ints top, bottom; // the left two
    ints back;        // at the right edge, the width, by which the next texel wraps round; or 0
    ints across, down;
} squares;

LANE_FUNCTION squares squares_between(neighbours columns, neighbours rows, ints width_bits,
                                      ints start) {
    ints one = repeat_int(1), left = add_ints(start, columns.texel);
    return (squares){
        add_ints(left, shift_each_left(rows.texel, width_bits)),
        add_ints(left, shift_each_left(both(add_ints(rows.texel, one), rows.last), width_bits)),
        both(is_equal_int(columns.texel, columns.last), add_ints(columns.last, one)),
        columns.fraction, rows.fraction};
}

// Texels side by side are loaded as pairs, for which a texture has one spare at its end.
LANE_FUNCTION ints mix_squares(const uint32_t *texels, const squares *at, ints tints) {
    ints corners[4], unused;
    look_up_pairs(texels, at->top, &corners[0], &corners[1]);
    look_up_pairs(texels, at->bottom, &corners[2], &corners[3]);
    if (mask_bits(is_less_int(repeat_int(0), at->back)) != 0) {
        ints step = subtract_ints(repeat_int(1), at->back);
        look_up_pairs(texels, add_ints(at->top, step), &corners[1], &unused);
        look_up_pairs(texels, add_ints(at->bottom, step), &corners[3], &unused);
    }
    return mix_colors(corners, at->across, at->down, tints);
}

LANE_FUNCTION ints sample_texture(const rw_texture *texture, spots at, ints tints) {
    ints levels = find_levels(texture, at.spread), none = repeat_int(0);
    ints width_bits = greater_ints(subtract_ints(repeat_int(texture->width_bits), levels), none);
    ints height_bits = greater_ints(subtract_ints(repeat_int(texture->height_bits), levels), none);
    squares found = squares_between(
        find_neighbours(at.u, width_bits), find_neighbours(at.v, height_bits), width_bits,
        look_up_nearby(texture->starts, RW_MAX_TEXTURE_BITS + 1, levels));
    return mix_squares(texture->texels, &found, tints);
}

// Replaces the colours of a row's coated pixels. Facets that come together and share a texture
// are sampled at once.
LANE_FUNCTION ints coat_row(rw_canvas *canvas, patch area, int row, floats depth, ints colors) {
    const int32_t *tags = area.tile->tags[row];
    ints keys = shift_right(load_ints(tags), RW_LIGHT_BITS), waiting = repeat_int(0);
    const rw_texture *texture = NULL;
    spots at = {zeros(), zeros(), zeros()};
    for (unsigned left = find_coated(colors); left != 0 || texture != NULL;) {
        int32_t key = left != 0 ? tags[first_lane(left)] >> RW_LIGHT_BITS : 0;
        const rw_facet *facet = left != 0 ? rw_facet_of(canvas, key) : NULL;
        if (texture != NULL && (facet == NULL || facet->texture != texture)) {
            colors = choose_int(waiting, sample_texture(texture, at, colors), colors);
            waiting = repeat_int(0);
        }
        if (facet == NULL) {
            break;
        }
        ints own = is_equal_int(keys, repeat_int(key));
        left &= ~mask_bits(own);
        colors = choose_int(own, repeat_int(facet->color), colors);
        texture = facet->texture;
        if (texture != NULL) {
            spots found = find_spots(facet, canvas->blur, area.x, area.y + (float)row, depth);
            at = (spots){choose(own, found.u, at.u), choose(own, found.v, at.v),
                         choose(own, found.spread, at.spread)};
            waiting = either(waiting, own);
        }
    }
    return colors;
}

#endif
