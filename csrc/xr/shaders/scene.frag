#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

// The light of render/lighting.h. tests/test_vulkan.py holds the two together.
const vec3 FORWARDS = vec3(0.91, 0.79, 1.0), BACKWARDS = vec3(0.95, 0.83, 0.71);
const float LAMP_SHARE = 0.28, LAMP_RANGE = 5.5, RIM_SHADE = 0.17;

layout(location = 0) in vec3 normal;
layout(location = 1) in vec3 from_eye;
layout(location = 2) flat in vec4 paint;
layout(location = 3) flat in vec3 to_eye;

layout(location = 0) out vec4 color;

void main() {
    vec3 across = cross(normalize(dFdx(from_eye)), normalize(dFdy(from_eye)));
    vec3 unit = normalize(normal != vec3(0.0) ? normal : faceforward(across, from_eye, across));
    float facing = dot(unit, to_eye);
    float light = dot(unit * unit, mix(FORWARDS, BACKWARDS, lessThan(unit, vec3(0.0)))) -
                  paint.a * RIM_SHADE * (1.0 - facing * facing);
    float lamp = 1.0 / (1.0 + dot(from_eye, from_eye) / (LAMP_RANGE * LAMP_RANGE));
    light *= 1.0 - LAMP_SHARE + LAMP_SHARE * lamp;
    // The CPU rounds down, twice.
    color = vec4(linear_from_srgb(max(paint.rgb * light * (255.5 / 256.0) - 0.5 / 255.0, 0.0)), 1.0);
}
