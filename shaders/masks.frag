#version 330 core
// Tints each label's pixels with its colour, and draws a line along the inside of its edge.

uniform sampler2D labels;
uniform vec4 tints[8];    // for the labels from 1 on
uniform vec2 line_width;  // as a share of the texture

in vec2 uv;
out vec4 colour;

int label_at(vec2 place) { return int(texture(labels, place).r * 255.0 + 0.5); }

void main() {
  int label = label_at(uv);
  if (label == 0) discard;
  float edge = 0.0;
  for (int turn = 0; turn < 8; ++turn) {
    float angle = radians(45.0) * float(turn);
    if (label_at(uv + vec2(cos(angle), sin(angle)) * line_width) != label) edge += 0.4;
  }
  vec4 tint = tints[label - 1];
  colour = vec4(tint.rgb, mix(tint.a, 1.0, min(edge, 1.0)));
}
