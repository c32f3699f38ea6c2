#version 330 core

layout(location = 0) in vec3 particle;  // x and y in pixels, and the weight as a share of the heaviest one's

uniform vec4 to_clip;
uniform float dot_size;

out float weight;

void main() {
  // Weights span many powers of ten, which a root brings into sight.
  weight = pow(clamp(particle.z, 1e-12, 1.0), 0.2);
  gl_PointSize = dot_size;
  gl_Position = vec4(particle.xy * to_clip.xy + to_clip.zw, 0, 1);
}
