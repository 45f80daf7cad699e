#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "instance.glsl"

// An rw_vulkan_vertex.
layout(location = 0) in vec4 corner_and_end;
layout(location = 1) in vec3 corner_normal;

void main() {
    vec3 corner = corner_and_end.xyz * scale_and_shaft.xyz;
    corner.z += corner_and_end.w * scale_and_shaft.w;
    place(corner);
    normal = rotate(corner_normal / scale_and_shaft.xyz);
    paint = color_and_rim;
}
