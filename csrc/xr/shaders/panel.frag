#version 450

// Leaning towards the larger of two levels keeps letters crisp.
const float SHARPENING = -0.5;

layout(set = 0, binding = 0) uniform sampler2D image;

layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;

void main() {
    color = texture(image, place, SHARPENING);
}
