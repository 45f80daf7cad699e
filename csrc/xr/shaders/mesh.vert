#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "instance.glsl"

// An rw_vulkan_corner.
layout(location = 0) in vec3 corner;
layout(location = 1) in vec4 own_color;

void main() {
    place(corner * scale_and_shaft.xyz);
    normal = vec3(0.0);
    // A mesh has no rim, so that byte says whether its body has been painted.
    paint = vec4(mix(color_and_rim.rgb, own_color.rgb, own_color.a * (1.0 - color_and_rim.a)), 0.0);
}
