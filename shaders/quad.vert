#version 330 core
// A rectangle, turned clockwise about its centre, as a strip of four vertices with no attributes.

uniform vec4 area;     // x, y, width, height
uniform float angle;   // radians
uniform vec4 to_clip;  // scale and offset
uniform vec2 rows;     // the part of the texture's height to show

out vec2 uv;

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  vec2 offset = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * ((corner - 0.5) * area.zw);
  uv = vec2(corner.x, mix(rows.x, rows.y, corner.y));
  gl_Position = vec4((area.xy + 0.5 * area.zw + offset) * to_clip.xy + to_clip.zw, 0, 1);
}
