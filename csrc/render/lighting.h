// The lighting of a frame that asks for none: a factor on each sRGB colour, which fits in a tag.
#ifndef RW_RENDER_LIGHTING_H
#define RW_RENDER_LIGHTING_H

#include "render/lanes.h"

#define SKY_COLOR ((rw_color){226, 234, 242})
#define FULL_BRIGHTNESS 256

// The share of the light that is carried with the camera, and the distance in metres at which that
// share has halved. It tells a wall from a parallel one seen through its doorway.
#define LAMP_SHARE 0.28f
#define LAMP_RANGE 5.5f

// How much light a limb loses at its outline, which sets it off from a body of the same colour.
#define RIM_SHADE 0.17f

LANE_FUNCTION floats light_along(floats normal, float forwards, float backwards) {
    floats light = choose(is_less(normal, zeros()), repeat(backwards * RW_FULL_LIGHT),
                          repeat(forwards * RW_FULL_LIGHT));
    return multiply(square(normal), light);
}

// Light comes from the six directions of the world's axes, in strengths that differ wherever two
// faces of a room meet. The result is proportional to the square of the normal's length.
LANE_FUNCTION floats world_light(vectors normal) {
    return sum_of_parts((vectors){light_along(normal.x, 0.91f, 0.95f),
                                  light_along(normal.y, 0.79f, 0.83f),
                                  light_along(normal.z, 1.0f, 0.71f)});
}

// Rounding to the nearest keeps faces that are parallel but for rounding errors alike.
LANE_FUNCTION ints round_light(floats level) {
    return truncate_to_ints(clamp(offset(level, 0.5f), 0.0f, RW_FULL_LIGHT));
}

// The light's part of a tag, for world normals of any length.
LANE_FUNCTION ints flat_light(vectors normal) {
    return round_light(divide(world_light(normal), dot(normal, normal)));
}

// The same, not yet rounded, and darker by up to `rim_shade` where the surface turns away from a
// unit vector.
LANE_FUNCTION floats curved_light(vectors normal, rw_vec3 to_camera, float rim_shade) {
    floats length_squared = dot(normal, normal);
    floats facing = square(dot(normal, repeat_vector(to_camera)));
    floats shade = scale(subtract(length_squared, facing), rim_shade * RW_FULL_LIGHT);
    return divide(subtract(world_light(normal), shade), length_squared);
}

// Up to FULL_BRIGHTNESS, given the light's part of a tag and the square of the ray's length at a
// depth of one.
LANE_FUNCTION ints brightness(ints light, floats nearness, floats ray_squared) {
    floats closeness = square(scale(nearness, LAMP_RANGE)), level = to_floats(light);
    floats lamp =
        divide(multiply(closeness, scale(level, LAMP_SHARE)), add(closeness, ray_squared));
    floats rest = offset(scale(level, 1.0f - LAMP_SHARE), 1.0f);
    // The limit also catches an overflow, for a surface that all but touches the camera.
    return truncate_to_ints(minimum(add(lamp, rest), repeat(FULL_BRIGHTNESS)));
}

#endif
