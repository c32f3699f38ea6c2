#version 330 core
// A map of numbers on a ramp whose lightness rises steadily, so that it reads without colour vision too.

uniform sampler2D values;
uniform vec2 range;    // the values at the dark and at the light end
uniform vec2 opacity;  // at those ends
uniform float levels;  // of contour lines; 0 for none

in vec2 uv;
out vec4 colour;

void main() {
  float heat = clamp((texture(values, uv).r - range.x) / (range.y - range.x), 0.0, 1.0);
  vec3 shade = mix(vec3(0.05, 0.04, 0.20), vec3(0.45, 0.13, 0.55), clamp(3.0 * heat, 0.0, 1.0));
  shade = mix(shade, vec3(0.95, 0.42, 0.25), clamp(3.0 * heat - 1.0, 0.0, 1.0));
  shade = mix(shade, vec3(1.0, 0.97, 0.72), clamp(3.0 * heat - 2.0, 0.0, 1.0));
  float level = heat * levels;
  float to_contour = abs(fract(level) - 0.5) / max(fwidth(level), 1e-4);
  shade = mix(shade, vec3(1), 0.25 * (1.0 - min(to_contour, 1.0)));
  colour = vec4(shade, mix(opacity.x, opacity.y, sqrt(heat)));
}
