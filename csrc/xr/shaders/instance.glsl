// An rw_vulkan_instance, and what scene.frag is given.
layout(location = 2) in vec3 centre;
layout(location = 3) in vec4 rotation;
layout(location = 4) in vec4 scale_and_shaft;
layout(location = 5) in vec4 color_and_rim;

layout(location = 0) out vec3 normal; // zero for a flat triangle that has two sides
layout(location = 1) out vec3 from_eye;
layout(location = 2) flat out vec4 paint;
layout(location = 3) flat out vec3 to_eye;

vec3 rotate(vec3 vector) {
    vec3 twice = 2.0 * cross(rotation.xyz, vector);
    return vector + rotation.w * twice + cross(rotation.xyz, twice);
}

void place(vec3 corner) {
    vec3 position = centre + rotate(corner);
    gl_Position = to_clip * vec4(position, 1.0);
    from_eye = position - eye.xyz;
    to_eye = (eye.xyz - centre) / max(distance(eye.xyz, centre), 1e-9);
}
