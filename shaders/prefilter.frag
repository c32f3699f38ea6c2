#version 330 core
// The centres of the windows that the variance pre-filter kept, tinted, and of those it rejected, darkened and hatched.

uniform sampler2D kept;

in vec2 uv;
out vec4 colour;

void main() {
  float stripe = step(6.0, mod(gl_FragCoord.x + gl_FragCoord.y, 8.0));
  vec4 rejected = vec4(0.02, 0.03, 0.06, 0.62 + 0.2 * stripe);
  colour = texture(kept, uv).r > 0.5 / 255.0 ? vec4(0.34, 0.71, 0.91, 0.22) : rejected;
}
