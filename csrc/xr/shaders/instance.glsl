// An rw_vulkan_instance, and what scene.frag is given.
layout(location = 0) in vec3 centre;
layout(location = 1) in vec4 rotation;
layout(location = 2) in vec4 scale_and_shaft;
layout(location = 3) in vec4 color_and_rim;
layout(location = 4) in vec4 texture_offset_and_scale;
layout(location = 5) in uvec2 first_bone_and_flags;

const uint IS_PAINTED = 1, IS_TEXTURED = 2, HAS_UVS = 4, IS_SKIN = 8;

layout(location = 0) out vec3 normal; // zero for a flat triangle
layout(location = 1) out vec3 from_eye;
layout(location = 2) flat out vec4 paint;
layout(location = 3) flat out vec4 to_eye_and_texturing;
layout(location = 4) out vec3 on_texture; // two of these are used, as own_normal says
layout(location = 5) out vec3 own_normal;

bool has(uint flag) {
    return (first_bone_and_flags.y & flag) != 0;
}

vec3 rotate(vec4 by, vec3 vector) {
    vec3 twice = 2.0 * cross(by.xyz, vector);
    return vector + by.w * twice + cross(by.xyz, twice);
}

void place(vec3 position) {
    gl_Position = to_clip * vec4(position, 1.0);
    from_eye = position - eye.xyz;
    to_eye_and_texturing =
        vec4((eye.xyz - centre) / max(distance(eye.xyz, centre), 1e-9), has(IS_TEXTURED));
}

// For a point in the shape's frame, and its normal there, or zero for its triangle's.
void map_flat(vec3 point, vec3 facing) {
    on_texture = texture_offset_and_scale.xyz + point * texture_offset_and_scale.w;
    own_normal = facing;
}
