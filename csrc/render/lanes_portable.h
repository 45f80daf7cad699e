// Operations on eight values at once, in plain C. This file defines what each one means;
// lanes_avx2.h gives the same bits for all of them.
#ifndef RW_RENDER_LANES_PORTABLE_H
#define RW_RENDER_LANES_PORTABLE_H

#include <string.h>

#include "render/canvas.h"

typedef struct floats {
    float lane[RW_LANES];
} floats;

// Also used as a mask, in which a lane is all ones or all zeros.
typedef struct ints {
    int32_t lane[RW_LANES];
} ints;

#define RETURN_EACH(type, expression)                                                              \
    type result;                                                                                   \
    for (int i = 0; i < RW_LANES; i++) {                                                           \
        result.lane[i] = (expression);                                                             \
    }                                                                                              \
    return result

LANE_FUNCTION floats repeat(float value) {
    RETURN_EACH(floats, value);
}

LANE_FUNCTION ints repeat_int(int32_t value) {
    RETURN_EACH(ints, value);
}

LANE_FUNCTION floats load(const float *values) {
    RETURN_EACH(floats, values[i]);
}

LANE_FUNCTION ints load_ints(const int32_t *values) {
    RETURN_EACH(ints, values[i]);
}

LANE_FUNCTION void store(float *values, floats a) {
    memcpy(values, &a, sizeof a);
}

LANE_FUNCTION void store_ints(int32_t *values, ints a) {
    memcpy(values, &a, sizeof a);
}

// Writes the low three bytes of each lane, lowest first.
LANE_FUNCTION void store_colors(uint8_t *bytes, ints colors) {
    for (int i = 0; i < RW_LANES; i++) {
        *bytes++ = (uint8_t)colors.lane[i];
        *bytes++ = (uint8_t)(colors.lane[i] >> 8);
        *bytes++ = (uint8_t)(colors.lane[i] >> 16);
    }
}

// Gathers one point into each lane.
LANE_FUNCTION void load_points(const rw_vec3 *const points[RW_LANES], floats *x, floats *y,
                               floats *z) {
    for (int i = 0; i < RW_LANES; i++) {
        x->lane[i] = points[i]->x;
        y->lane[i] = points[i]->y;
        z->lane[i] = points[i]->z;
    }
}

LANE_FUNCTION void load_paints(const rw_pixel_paint *paints, ints indices, ints *colors,
                               ints *ids) {
    for (int i = 0; i < RW_LANES; i++) {
        colors->lane[i] = paints[indices.lane[i]].color;
        ids->lane[i] = paints[indices.lane[i]].id;
    }
}

LANE_FUNCTION floats add(floats a, floats b) {
    RETURN_EACH(floats, a.lane[i] + b.lane[i]);
}

LANE_FUNCTION floats subtract(floats a, floats b) {
    RETURN_EACH(floats, a.lane[i] - b.lane[i]);
}

LANE_FUNCTION floats multiply(floats a, floats b) {
    RETURN_EACH(floats, a.lane[i] * b.lane[i]);
}

LANE_FUNCTION floats divide(floats a, floats b) {
    RETURN_EACH(floats, a.lane[i] / b.lane[i]);
}

// Of the magnitude, since the root of a negative number is a slow library call that sets errno.
LANE_FUNCTION floats square_root(floats a) {
    RETURN_EACH(floats, sqrtf(fabsf(a.lane[i])));
}

// From 0 to 1, which it only reaches by rounding.
LANE_FUNCTION floats fraction(floats a) {
    RETURN_EACH(floats, a.lane[i] - floorf(a.lane[i]));
}

LANE_FUNCTION floats magnitude(floats a) {
    RETURN_EACH(floats, fabsf(a.lane[i]));
}

// These two give `b` if either is NaN.
LANE_FUNCTION floats minimum(floats a, floats b) {
    RETURN_EACH(floats, rw_min(a.lane[i], b.lane[i]));
}

LANE_FUNCTION floats maximum(floats a, floats b) {
    RETURN_EACH(floats, rw_max(a.lane[i], b.lane[i]));
}

LANE_FUNCTION float smallest_lane(floats a) {
    const float *lane = a.lane;
    return rw_min(rw_min(rw_min(lane[0], lane[4]), rw_min(lane[2], lane[6])),
                  rw_min(rw_min(lane[1], lane[5]), rw_min(lane[3], lane[7])));
}

// The values must fit.
LANE_FUNCTION ints truncate_to_ints(floats a) {
    RETURN_EACH(ints, (int32_t)a.lane[i]);
}

LANE_FUNCTION floats to_floats(ints a) {
    RETURN_EACH(floats, (float)a.lane[i]);
}

LANE_FUNCTION ints to_bits(floats a) {
    ints bits;
    memcpy(&bits, &a, sizeof bits);
    return bits;
}

LANE_FUNCTION floats from_bits(ints bits) {
    floats a;
    memcpy(&a, &bits, sizeof a);
    return a;
}

LANE_FUNCTION ints is_less(floats a, floats b) {
    RETURN_EACH(ints, -(a.lane[i] < b.lane[i]));
}

LANE_FUNCTION ints is_at_most(floats a, floats b) {
    RETURN_EACH(ints, -(a.lane[i] <= b.lane[i]));
}

LANE_FUNCTION ints is_less_int(ints a, ints b) {
    RETURN_EACH(ints, -(a.lane[i] < b.lane[i]));
}

LANE_FUNCTION ints is_equal_int(ints a, ints b) {
    RETURN_EACH(ints, -(a.lane[i] == b.lane[i]));
}

LANE_FUNCTION ints both(ints a, ints b) {
    RETURN_EACH(ints, a.lane[i] & b.lane[i]);
}

LANE_FUNCTION ints either(ints a, ints b) {
    RETURN_EACH(ints, a.lane[i] | b.lane[i]);
}

LANE_FUNCTION ints add_ints(ints a, ints b) {
    RETURN_EACH(ints, a.lane[i] + b.lane[i]);
}

LANE_FUNCTION ints subtract_ints(ints a, ints b) {
    RETURN_EACH(ints, a.lane[i] - b.lane[i]);
}

LANE_FUNCTION ints greater_ints(ints a, ints b) {
    RETURN_EACH(ints, a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i]);
}

// Stores lanes that will be read one by one.
LANE_FUNCTION void spill(int32_t places[RW_LANES], ints a) {
    store_ints(places, a);
}

LANE_FUNCTION ints look_up(const uint32_t *table, const int32_t places[RW_LANES]) {
    RETURN_EACH(ints, (int32_t)table[places[i]]);
}

// The value at each place, and the one after it.
LANE_FUNCTION void look_up_pairs(const uint32_t *table, ints places, ints *firsts, ints *seconds) {
    for (int i = 0; i < RW_LANES; i++) {
        firsts->lane[i] = (int32_t)table[places.lane[i]];
        seconds->lane[i] = (int32_t)table[places.lane[i] + 1];
    }
}

// The value at each place in a table of from 8 to 16 values.
LANE_FUNCTION ints look_up_nearby(const int32_t *table, int count, ints places) {
    (void)count;
    RETURN_EACH(ints, table[places.lane[i]]);
}

// The shifts are for values that are not negative.
LANE_FUNCTION ints shift_each_left(ints a, ints bits) {
    RETURN_EACH(ints, a.lane[i] << bits.lane[i]);
}

LANE_FUNCTION ints shift_each_right(ints a, ints bits) {
    RETURN_EACH(ints, a.lane[i] >> bits.lane[i]);
}

LANE_FUNCTION ints shift_right(ints a, int bits) {
    RETURN_EACH(ints, a.lane[i] >> bits);
}

LANE_FUNCTION ints choose_int(ints mask, ints chosen, ints otherwise) {
    RETURN_EACH(ints, (mask.lane[i] & chosen.lane[i]) | (~mask.lane[i] & otherwise.lane[i]));
}

LANE_FUNCTION floats choose(ints mask, floats chosen, floats otherwise) {
    return from_bits(choose_int(mask, to_bits(chosen), to_bits(otherwise)));
}

// Bit i is set where lane i is.
LANE_FUNCTION unsigned mask_bits(ints mask) {
    static const unsigned weights[RW_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
    unsigned bits = 0;
    for (int i = 0; i < RW_LANES; i++) {
        bits |= (unsigned)mask.lane[i] & weights[i];
    }
    return bits;
}

// The lowest set bit's position. There must be one.
LANE_FUNCTION int first_lane(unsigned bits) {
    unsigned lowest = bits & (0u - bits);
    return ((lowest & 0xf0u) != 0) * 4 + ((lowest & 0xccu) != 0) * 2 + ((lowest & 0xaau) != 0);
}

LANE_FUNCTION int32_t dim_color(uint32_t color, uint32_t brightness) {
    return (int32_t)(((color & 0xff00ffu) * brightness >> 8 & 0xff00ffu) |
                     ((color & 0x00ff00u) * brightness >> 8 & 0x00ff00u));
}

// Scales each of three bytes by brightness / 256, which is at most one.
LANE_FUNCTION ints dim_colors(ints colors, ints brightness) {
    RETURN_EACH(ints, dim_color((uint32_t)colors.lane[i], (uint32_t)brightness.lane[i]));
}

LANE_FUNCTION int32_t mix_color(const int32_t corners[4], int32_t across, int32_t down,
                                int32_t tint) {
    int32_t mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int32_t top =
            (corners[0] >> shift & 0xff) * (64 - across) + (corners[1] >> shift & 0xff) * across;
        int32_t bottom =
            (corners[2] >> shift & 0xff) * (64 - across) + (corners[3] >> shift & 0xff) * across;
        int32_t fine = (top * (64 - down) + bottom * down + 32) >> 6;
        mixed |= ((fine * (tint >> shift & 0xff) * 257 >> 16) + 32) >> 6 << shift;
    }
    return mixed;
}

// Mixes the colours at a square's corners, which are given row by row, and tints the result.
// `across` and `down` are in 64ths of its side, and less than 64. The highest byte becomes zero.
LANE_FUNCTION ints mix_colors(const ints corners[4], ints across, ints down, ints tints) {
    RETURN_EACH(ints, mix_color((int32_t[]){corners[0].lane[i], corners[1].lane[i],
                                            corners[2].lane[i], corners[3].lane[i]},
                                across.lane[i], down.lane[i], tints.lane[i]));
}

LANE_FUNCTION int32_t mix_stored_square(const rw_texel_square *square, int32_t across, int32_t down,
                                        int32_t tint) {
    int32_t corners[4] = {0};
    for (int corner = 0; corner < 4; corner++) {
        for (int channel = 0; channel < 3; channel++) {
            corners[corner] |= square->values[corner / 2][channel][corner % 2] << 8 * channel;
        }
    }
    return mix_color(corners, across & 63, down & 63, tint);
}

// The same for squares in a table. Only the lowest six bits of `across` and `down` count.
LANE_FUNCTION ints mix_stored_squares(const rw_texel_square *table, const int32_t places[RW_LANES],
                                      ints across, ints down, ints tints) {
    RETURN_EACH(ints,
                mix_stored_square(table + places[i], across.lane[i], down.lane[i], tints.lane[i]));
}

// A tint, and what each of its channels loses to the darkest shade, in about eighths of a level.
typedef struct ink {
    int32_t tint, losses[3];
} ink;

LANE_FUNCTION ink make_ink(int32_t tint, const int32_t losses[3]) {
    return (ink){tint, {losses[0], losses[1], losses[2]}};
}

LANE_FUNCTION int32_t mix_shade(uint32_t corners, uint32_t across, uint32_t down, const ink *with) {
    uint32_t top = (corners & 0xff) * (64 - across) + (corners >> 8 & 0xff) * across;
    uint32_t bottom = (corners >> 16 & 0xff) * (64 - across) + (corners >> 24) * across;
    int32_t shade = (int32_t)((top * (64 - down) + bottom * down) >> 8), mixed = with->tint;
    for (int i = 0; i < 3; i++) {
        mixed -= (shade * with->losses[i] + (1 << 14)) >> 15 << 8 * i;
    }
    return mixed;
}

// Likewise for a texture's shades. Only the lowest six bits of `across` and `down` count.
LANE_FUNCTION ints mix_shades(ints corners, ints across, ints down, ink with) {
    RETURN_EACH(ints, mix_shade((uint32_t)corners.lane[i], (uint32_t)across.lane[i] & 63,
                                (uint32_t)down.lane[i] & 63, &with));
}

#undef RETURN_EACH

#endif
