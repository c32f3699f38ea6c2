#version 330 core

layout(location = 0) in vec3 particle;  // x and y in pixels, and the weight as a share of the heaviest one's

uniform vec4 to_clip;
uniform float dot_size;

out float weight;

void main() {
  weight = clamp(particle.z, 0.0, 1.0);
  gl_PointSize = dot_size * (1.0 + 0.6 * weight);
  gl_Position = vec4(particle.xy * to_clip.xy + to_clip.zw, 0, 1);
}
