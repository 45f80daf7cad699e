#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

// The light of render/lighting.h. tests/test_vulkan.py holds the two together.
const vec3 FORWARDS = vec3(0.91, 0.79, 1.0), BACKWARDS = vec3(0.95, 0.83, 0.71);
const float LAMP_SHARE = 0.28, LAMP_RANGE = 5.5, RIM_SHADE = 0.17;

// On a face at 45 degrees, rounding would choose another axis for each pixel.
const vec3 TIE_BREAKERS = vec3(1.004, 1.002, 1.0);

layout(set = 0, binding = 0) uniform sampler2D image; // sRGB numbers, as the CPU cameras mix them

layout(location = 0) in vec3 normal;
layout(location = 1) in vec3 from_eye;
layout(location = 2) flat in vec4 paint;
layout(location = 3) flat in vec4 to_eye_and_texturing;
layout(location = 4) in vec3 on_texture;
layout(location = 5) in vec3 own_normal;

layout(location = 0) out vec4 color;

vec3 normal_of(vec3 rightwards, vec3 downwards) {
    return cross(normalize(rightwards), normalize(downwards));
}

vec2 across_axis(vec3 vector, vec3 sizes) {
    return sizes.x >= max(sizes.y, sizes.z) ? vector.yz : sizes.y >= sizes.z ? vector.xz : vector.xy;
}

// The slopes are taken before an axis is chosen, or a blurred seam would show where that changes.
vec3 texel(vec3 rightwards, vec3 downwards) {
    vec3 sizes = abs(own_normal != vec3(0.0) ? own_normal : normal_of(rightwards, downwards));
    sizes *= TIE_BREAKERS;
    return textureGrad(image, across_axis(on_texture, sizes), across_axis(rightwards, sizes),
                       across_axis(downwards, sizes)).rgb;
}

void main() {
    vec3 across = normal_of(dFdx(from_eye), dFdy(from_eye));
    across = faceforward(across, from_eye, across);
    vec3 rightwards = dFdx(on_texture), downwards = dFdy(on_texture);
    vec3 surface = paint.rgb;
    if (to_eye_and_texturing.w != 0.0) {
        surface *= texel(rightwards, downwards);
    }
    vec3 unit = normalize(normal == vec3(0.0) ? across : gl_FrontFacing ? normal : -normal);
    float facing = dot(unit, to_eye_and_texturing.xyz);
    float light = dot(unit * unit, mix(FORWARDS, BACKWARDS, lessThan(unit, vec3(0.0)))) -
                  paint.a * RIM_SHADE * (1.0 - facing * facing);
    float lamp = 1.0 / (1.0 + dot(from_eye, from_eye) / (LAMP_RANGE * LAMP_RANGE));
    light *= 1.0 - LAMP_SHARE + LAMP_SHARE * lamp;
    // The CPU rounds down, twice.
    color = vec4(linear_from_srgb(max(surface * light * (255.5 / 256.0) - 0.5 / 255.0, 0.0)), 1.0);
}
