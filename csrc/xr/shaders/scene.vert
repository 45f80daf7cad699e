#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "instance.glsl"

// An rw_vulkan_vertex.
layout(location = 6) in vec4 corner_and_end;
layout(location = 7) in vec3 corner_normal;

void main() {
    vec3 corner = corner_and_end.xyz * scale_and_shaft.xyz;
    corner.z += corner_and_end.w * scale_and_shaft.w;
    place(centre + rotate(rotation, corner));
    map_flat(corner, normalize(corner_normal / scale_and_shaft.xyz));
    normal = rotate(rotation, own_normal);
    paint = color_and_rim;
}
