#version 330 core

uniform sampler2D image;
in vec2 position;
out vec4 color;

void main() { color = texture(image, position); }
