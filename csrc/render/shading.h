// Lights on surfaces, before any shadow, and from light back to bytes.
//
// Light is linear. As in mipmaps, an sRGB value's square stands for it, which is near enough and
// lets a surface in a light of 1 keep its colour exactly.
#ifndef RW_RENDER_SHADING_H
#define RW_RENDER_SHADING_H

#include "render/surfaces.h"

// Brighter light than this is squeezed into what is left of the range.
#define SHOULDER 0.76f

// A ceiling gets this many times the ambient light, for all that the lit room sends back to it.
#define CEILING_GLOW 1.65f

typedef struct lit {
    vectors diffuse, specular;
} lit;

// What one light gives to some points.
typedef struct beam {
    vectors to_light; // of unit length
    floats strength;  // a factor on its light, with the slant of the surface
} beam;

LANE_FUNCTION floats linear_channel(ints colors, int shift) {
    return square(
        scale(to_floats(both(shift_right(colors, shift), repeat_int(0xff))), 1.0f / 255.0f));
}

LANE_FUNCTION vectors linear_colors(ints colors) {
    return (vectors){linear_channel(colors, 0), linear_channel(colors, 8),
                     linear_channel(colors, 16)};
}

LANE_FUNCTION floats encode_channel(floats light, floats rounding) {
    return to_floats(
        truncate_to_ints(add(scale(square_root(clamp(light, 0.0f, 1.0f)), 255.0f), rounding)));
}

// `rounding` is between 0 and 1. Three bytes are exact in a float.
LANE_FUNCTION ints encode_colors(vectors light, floats rounding) {
    floats high =
        add(encode_channel(light.y, rounding), scale(encode_channel(light.z, rounding), 256.0f));
    return truncate_to_ints(add(encode_channel(light.x, rounding), scale(high, 256.0f)));
}

// Keeps the hue, where clipping each channel would turn bright wood yellow.
LANE_FUNCTION vectors map_tones(vectors light) {
    const float room = 1.0f - SHOULDER;
    floats peak = maximum(maximum(light.x, light.y), maximum(light.z, repeat(SHOULDER)));
    floats mapped =
        subtract(repeat(1.0f), divide(repeat(room * room), offset(peak, room - SHOULDER)));
    floats kept = reciprocal(offset(scale(subtract(peak, mapped), 0.4f), 1.0f));
    floats white = multiply(mapped, subtract(repeat(1.0f), kept));
    return add_vectors(scale_vectors(light, multiply(divide(mapped, peak), kept)),
                       (vectors){white, white, white});
}

LANE_FUNCTION vectors sky_colors(const rw_lighting *lighting, vectors rays) {
    floats height = clamp(scale(normalize(rays).z, 2.2f), 0.0f, 1.0f);
    return add_vectors(
        repeat_vector(lighting->horizon),
        scale_vectors(repeat_vector(rw_sub(lighting->zenith, lighting->horizon)), height));
}

LANE_FUNCTION ints has_sheen(const surfaces *seen, int sheen) {
    return is_equal_int(seen->sheens, repeat_int(sheen));
}

// It is strongest from above, and differs a little from wall to wall, so that shapes read in shade.
LANE_FUNCTION vectors ambient_light(const rw_lighting *lighting, const surfaces *seen) {
    floats share = offset(dot(seen->normal, repeat_vector(rw_v3(0.05f, -0.03f, 0.08f))), 0.92f);
    share = choose(has_sheen(seen, RW_SHEEN_CEILING), repeat(CEILING_GLOW), share);
    return scale_vectors(repeat_vector(lighting->ambient), share);
}

LANE_FUNCTION vectors positions_of(const rw_canvas *canvas, const surfaces *seen) {
    return add_vectors(repeat_vector(canvas->view.pose.position),
                       scale_vectors(seen->rays, seen->depth));
}

LANE_FUNCTION beam sun_beam(const rw_lighting *lighting, vectors normal) {
    vectors to_sun = repeat_vector(lighting->to_sun);
    return (beam){to_sun, maximum(dot(normal, to_sun), zeros())};
}

LANE_FUNCTION beam lamp_beam(const rw_source_of_light *lamp, vectors position, vectors normal) {
    vectors gap = subtract_vectors(repeat_vector(lamp->position), position),
            to_lamp = normalize(gap);
    floats squared = dot(gap, gap);
    floats window =
        maximum(subtract(repeat(1.0f), square(scale(squared, lamp->per_reach_squared))), zeros());
    floats aim = offset(scale(maximum(to_lamp.z, zeros()), lamp->downward), 1.0f - lamp->downward);
    floats slant = maximum(dot(normal, to_lamp), zeros());
    return (beam){to_lamp, divide(multiply(multiply(slant, aim), square(window)),
                                  offset(squared, lamp->core_squared))};
}

// Adds a beam, with Blinn's highlight.
LANE_FUNCTION void add_beam(lit *sum, beam from, rw_vec3 light, vectors normal, vectors to_eye) {
    floats highlight = dot(normal, normalize(add_vectors(from.to_light, to_eye)));
    for (int i = 0; i < 5; i++) {
        highlight = square(highlight);
    }
    vectors arriving = scale_vectors(repeat_vector(light), from.strength);
    sum->diffuse = add_vectors(sum->diffuse, arriving);
    sum->specular = add_vectors(sum->specular, scale_vectors(arriving, highlight));
}

// Finds the sun's light and the lamps' apart, since each has its own shadows.
static void shine(const rw_canvas *canvas, const surfaces *seen, lit *sun, lit *lamps) {
    const rw_lighting *lighting = &canvas->lighting;
    vectors position = positions_of(canvas, seen), none = {zeros(), zeros(), zeros()};
    vectors to_eye = subtract_vectors(none, normalize(seen->rays));
    *sun = *lamps = (lit){none, none};
    add_beam(sun, sun_beam(lighting, seen->normal), lighting->sunlight, seen->normal, to_eye);
    for (int i = 0; i < canvas->lamp_count; i++) {
        beam from = lamp_beam(&canvas->lamps[i], position, seen->normal);
        if (mask_bits(is_less(zeros(), from.strength)) != 0) {
            add_beam(lamps, from, canvas->lamps[i].light, seen->normal, to_eye);
        }
    }
    floats gloss = choose(has_sheen(seen, RW_SHEEN_SATIN), repeat(0.07f), zeros());
    gloss = choose(has_sheen(seen, RW_SHEEN_POLISHED), repeat(0.1f), gloss);
    sun->specular = scale_vectors(sun->specular, gloss);
    lamps->specular = scale_vectors(lamps->specular, gloss);
}

#endif
