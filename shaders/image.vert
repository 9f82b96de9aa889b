#version 330 core

// A rectangle from four vertices with no attributes.

uniform vec4 corners;  // left, top, right, bottom, in clip space
out vec2 position;

void main() {
  position = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  gl_Position = vec4(mix(corners.xy, corners.zw, position), 0, 1);
}
