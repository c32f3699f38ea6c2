#version 330 core
// Light particles are in the target's colour, and heavy ones white.

uniform vec4 tint;  // with the opacity of a light particle

in float weight;
out vec4 colour;

void main() {
  float cover = 1.0 - smoothstep(0.3, 0.6, distance(gl_PointCoord, vec2(0.5)));
  // The heavy ones crowd together, and would hide the target.
  colour = vec4(mix(tint.rgb, vec3(1), weight), cover * tint.a * mix(1.0, 0.4, weight));
}
