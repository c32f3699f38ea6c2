#version 330 core
// Light particles are faint and in the target's colour; heavy ones are solid and white.

uniform vec4 tint;

in float weight;
out vec4 colour;

void main() {
  float cover = 1.0 - smoothstep(0.3, 0.5, distance(gl_PointCoord, vec2(0.5)));
  colour = vec4(mix(tint.rgb, vec3(1), weight), cover * mix(0.5, 0.8, weight));
}
