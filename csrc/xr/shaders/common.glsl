// What every shader is told about the eye that is being drawn. It is rw_vulkan_constants in C.
layout(push_constant) uniform Constants {
    mat4 to_clip;
    vec4 eye;      // its position, in the frame of the instances
    vec4 tangents; // of its left, right, upper and lower edges
    float fade, vignette;
};

// Blending and multisampling need linear light. An sRGB image encodes it again as it is written.
vec3 linear_from_srgb(vec3 color) {
    return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)),
               greaterThan(color, vec3(0.04045)));
}
