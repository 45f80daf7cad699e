#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "instance.glsl"

// An rw_vulkan_corner.
layout(location = 6) in vec3 corner;
layout(location = 7) in vec4 corner_normal;
layout(location = 8) in vec4 own_color;
layout(location = 9) in vec2 uv;
layout(location = 10) in uvec4 followed;
layout(location = 11) in vec4 weights;

struct Bone {
    vec4 position, rotation;
};

layout(set = 1, binding = 0) readonly buffer Bones {
    Bone bones[];
};

// As rw_skin_pose does.
void follow_bones(vec3 point) {
    vec3 position = vec3(0.0), turned = vec3(0.0);
    for (int i = 0; i < 4 && weights[i] > 0.0; i++) {
        Bone bone = bones[first_bone_and_flags.x + followed[i]];
        position += weights[i] * (bone.position.xyz + rotate(bone.rotation, point));
        turned += weights[i] * rotate(bone.rotation, corner_normal.xyz);
    }
    place(position);
    normal = turned / max(length(turned), 1e-12);
}

void main() {
    vec3 point = corner * scale_and_shaft.xyz;
    if (has(IS_SKIN)) {
        follow_bones(point);
    } else {
        place(centre + rotate(rotation, point));
        normal = rotate(rotation, corner_normal.xyz);
    }
    map_flat(point, vec3(0.0));
    if (has(HAS_UVS)) {
        on_texture = vec3(uv, 0.0);
        own_normal = vec3(0.0, 0.0, 1.0);
    }
    paint = color_and_rim;
    paint.rgb = mix(paint.rgb, own_color.rgb, has(IS_PAINTED | IS_TEXTURED) ? 0.0 : own_color.a);
}
