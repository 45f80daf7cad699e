// How brightly a surface is lit, as a factor on its sRGB colour.
#ifndef RW_RENDER_LIGHTING_H
#define RW_RENDER_LIGHTING_H

#include "render/lanes.h"

#define SKY_COLOR ((rw_color){226, 234, 242})

// The share of the light that is carried with the camera, and the distance in metres at which that
// share has halved. It tells a wall from a parallel one seen through its doorway.
#define LAMP_SHARE 0.28f
#define LAMP_RANGE 5.5f

LANE_FUNCTION floats light_along(floats normal, float forwards, float backwards) {
    floats light = choose(is_less(normal, zeros()), repeat(backwards * RW_FULL_LIGHT),
                          repeat(forwards * RW_FULL_LIGHT));
    return multiply(square(normal), light);
}

// The light's part of a tag, for world normals of any length. Light comes from the six directions
// of the world's axes, in strengths that differ wherever two faces of a room meet.
LANE_FUNCTION ints surface_light(vectors normal) {
    vectors light = {light_along(normal.x, 0.91f, 0.95f), light_along(normal.y, 0.79f, 0.83f),
                     light_along(normal.z, 1.0f, 0.71f)};
    floats level = divide(sum_of_parts(light), dot(normal, normal));
    // Rounding to the nearest keeps faces that are parallel but for rounding errors alike.
    return truncate_to_ints(clamp(offset(level, 0.5f), 0.0f, RW_FULL_LIGHT));
}

// From 0 to 256, given the light's part of a tag and the square of the distance to the camera.
LANE_FUNCTION ints brightness(ints light, floats distance_squared) {
    float range_squared = LAMP_RANGE * LAMP_RANGE;
    floats lamp =
        divide(repeat(LAMP_SHARE * range_squared), offset(distance_squared, range_squared));
    floats level = multiply(to_floats(light), offset(lamp, 1.0f - LAMP_SHARE));
    return truncate_to_ints(maximum(offset(level, 1.0f), zeros()));
}

#endif
