#version 330 core
// The dense motion field: each pixel's direction as a hue and its speed as strength, under a grid of arrows.

uniform isampler2D field;  // where each cell was in the frame before
uniform vec2 shown_size;   // of the whole field, in screen pixels
uniform float spacing;     // of the arrows, in screen pixels

in vec2 uv;
out vec4 colour;

vec2 motion_at(vec2 at) { return -vec2(texture(field, at).xy); }

float distance_to_line(vec2 point, vec2 from, vec2 to) {
  vec2 along = to - from;
  return distance(point, from + along * clamp(dot(point - from, along) / dot(along, along), 0.0, 1.0));
}

// An arrow stands only where five samples of its square agree, since flat places match anywhere.
float arrow_cover() {
  vec2 here = uv * shown_size;
  vec2 centre = (floor(here / spacing) + 0.5) * spacing;
  vec2 motion = motion_at(centre / shown_size);
  if (motion == vec2(0)) return 0.0;
  for (int corner = 0; corner < 4; ++corner) {
    vec2 offset = (vec2(corner & 1, corner >> 1) - 0.5) * 0.4 * spacing;
    if (distance(motion_at((centre + offset) / shown_size), motion) > 1.5) return 0.0;
  }
  vec2 ahead = normalize(motion);
  vec2 point = vec2(dot(here - centre, ahead), abs(dot(here - centre, vec2(-ahead.y, ahead.x))));
  vec2 tip = vec2(spacing * min(0.16 + 0.04 * length(motion), 0.44), 0);
  float gap = min(distance_to_line(point, -tip, tip), distance_to_line(point, tip, tip + vec2(-0.16, 0.13) * spacing));
  return 1.0 - smoothstep(0.4, 1.2, gap * 24.0 / spacing);
}

void main() {
  vec2 motion = motion_at(uv);
  vec2 ahead = motion / max(length(motion), 1.0);
  vec3 hue = 0.55 + 0.45 * vec3(ahead.x, dot(ahead, vec2(-0.5, 0.87)), dot(ahead, vec2(-0.5, -0.87)));
  vec4 tint = mix(vec4(0.02, 0.03, 0.06, 0.35), vec4(hue, 0.6), min(length(motion) / 2.0, 1.0));
  colour = mix(tint, vec4(1), arrow_cover());
}
