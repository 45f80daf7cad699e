#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

// Radians from straight ahead at which the vignette begins, at its weakest and at its strongest,
// and over which it then turns black.
const float WIDEST = 1.1, NARROWEST = 0.3, SOFTNESS = 0.3;

layout(location = 0) in vec2 slope;
layout(location = 0) out vec4 color;

void main() {
    // By angle and not by pixel, so that both eyes see one ring however their frusta lean.
    float start = mix(WIDEST, NARROWEST, vignette);
    float edge = smoothstep(start, start + SOFTNESS, atan(length(slope)));
    float clear = (1.0 - fade) * (1.0 - edge * min(8.0 * vignette, 1.0));
    // Dimming evenly in sRGB looks even.
    color = vec4(0.0, 0.0, 0.0, 1.0 - linear_from_srgb(vec3(clear)).x);
}
