#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) out vec2 slope;

// One triangle that covers the image.
void main() {
    vec2 place = vec2(gl_VertexIndex & 2, (gl_VertexIndex & 1) * 2);
    gl_Position = vec4(2.0 * place - 1.0, 0.0, 1.0);
    slope = mix(tangents.xz, tangents.yw, place);
}
