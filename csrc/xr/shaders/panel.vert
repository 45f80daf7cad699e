#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) out vec2 place;

// A strip of two triangles, on the unit square about the origin that is read along +X.
void main() {
    place = vec2(gl_VertexIndex >> 1, gl_VertexIndex & 1);
    gl_Position = to_clip * vec4(0.0, 0.5 - place, 1.0);
}
