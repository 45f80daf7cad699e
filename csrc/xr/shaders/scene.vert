#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

// An rw_vulkan_vertex, and an rw_vulkan_instance.
layout(location = 0) in vec4 corner_and_end;
layout(location = 1) in vec3 corner_normal;
layout(location = 2) in vec3 centre;
layout(location = 3) in vec4 rotation;
layout(location = 4) in vec4 scale_and_shaft;
layout(location = 5) in vec4 color_and_rim;

layout(location = 0) out vec3 normal;
layout(location = 1) out vec3 from_eye;
layout(location = 2) flat out vec4 paint;
layout(location = 3) flat out vec3 to_eye;

vec3 rotate(vec3 vector) {
    vec3 twice = 2.0 * cross(rotation.xyz, vector);
    return vector + rotation.w * twice + cross(rotation.xyz, twice);
}

void main() {
    vec3 corner = corner_and_end.xyz * scale_and_shaft.xyz;
    corner.z += corner_and_end.w * scale_and_shaft.w;
    vec3 position = centre + rotate(corner);
    gl_Position = to_clip * vec4(position, 1.0);
    normal = rotate(corner_normal / scale_and_shaft.xyz);
    from_eye = position - eye.xyz;
    paint = color_and_rim;
    to_eye = (eye.xyz - centre) / max(distance(eye.xyz, centre), 1e-9);
}
