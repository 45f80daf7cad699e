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

// The two texels on either side of each place, along one side of a texture.
typedef struct neighbours {
    ints first, second, fraction;
} neighbours;

LANE_FUNCTION unsigned find_coated(ints colors) {
    return mask_bits(is_less_int(colors, repeat_int(0)));
}

LANE_FUNCTION floats evaluate_ramp(const rw_ramp *ramp, floats x, float y, floats depth) {
    return offset(multiply(evaluate(ramp->rate, x, y), depth), ramp->base);
}

// Gives a coordinate, and returns the most that it changes by from pixel to pixel, over the depth.
LANE_FUNCTION floats follow_ramp(const rw_ramp *ramp, gradient plane, floats x, float y,
                                 floats depth, floats *value) {
    floats travel = multiply(evaluate(ramp->rate, x, y), depth);
    *value = offset(travel, ramp->base);
    return maximum(magnitude(subtract(repeat(ramp->rate.across), scale(travel, plane.across))),
                   magnitude(subtract(repeat(ramp->rate.down), scale(travel, plane.down))));
}

LANE_FUNCTION spots find_spots(const rw_facet *facet, float blur, floats x, float y, floats depth) {
    spots at;
    floats along_u = follow_ramp(&facet->u, facet->plane, x, y, depth, &at.u);
    floats along_v = follow_ramp(&facet->v, facet->plane, x, y, depth, &at.v);
    at.spread = multiply(maximum(scale(along_u, blur * (float)(2 << facet->texture->width_bits)),
                                 scale(along_v, blur * (float)(2 << facet->texture->height_bits))),
                         depth);
    return at;
}

LANE_FUNCTION neighbours find_neighbours(floats place, ints side_bits) {
    place = clamp(place, -1e6f, 1e6f);
    floats within = subtract(place, to_floats(truncate_to_ints(place)));
    // Two whole turns keep it positive, when half a texel is taken off to count from centres.
    ints fixed = truncate_to_ints(scale(offset(within, 2.0f), 1 << PLACE_BITS));
    fixed =
        shift_each_right(fixed, subtract_ints(repeat_int(PLACE_BITS - FRACTION_BITS), side_bits));
    fixed = subtract_ints(fixed, repeat_int(1 << (FRACTION_BITS - 1)));
    ints one = repeat_int(1), last = subtract_ints(shift_each_left(one, side_bits), one);
    ints texel = shift_right(fixed, FRACTION_BITS);
    return (neighbours){both(texel, last), both(add_ints(texel, one), last),
                        both(fixed, repeat_int((1 << FRACTION_BITS) - 1))};
}

LANE_FUNCTION ints sample_texture(const rw_texture *texture, spots at, ints tints) {
    // A float's exponent is its logarithm, rounded down.
    floats spread = clamp(at.spread, 1.0f, (float)(1 << (texture->level_count - 1)));
    ints level = subtract_ints(shift_right(to_bits(spread), 23), repeat_int(127));
    ints width_bits =
        greater_ints(subtract_ints(repeat_int(texture->width_bits), level), repeat_int(0));
    ints height_bits =
        greater_ints(subtract_ints(repeat_int(texture->height_bits), level), repeat_int(0));
    neighbours columns = find_neighbours(at.u, width_bits),
               rows = find_neighbours(at.v, height_bits);
    ints start = look_up_nearby(texture->starts, RW_MAX_TEXTURE_BITS + 1, level);
    ints top = add_ints(start, shift_each_left(rows.first, width_bits));
    ints bottom = add_ints(start, shift_each_left(rows.second, width_bits));
    const ints corners[] = {look_up(texture->texels, add_ints(top, columns.first)),
                            look_up(texture->texels, add_ints(top, columns.second)),
                            look_up(texture->texels, add_ints(bottom, columns.first)),
                            look_up(texture->texels, add_ints(bottom, columns.second))};
    return mix_colors(corners, columns.fraction, rows.fraction, tints);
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
