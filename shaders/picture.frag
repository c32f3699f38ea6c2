#version 330 core
// A frame from its planes as they were decoded. FORMAT is defined as one of these before compiling.
#define GREY 0
#define BGR 1
#define NV12 2
#define I420 3

uniform sampler2D plane0;
uniform sampler2D plane1;
uniform sampler2D plane2;
uniform vec2 chroma_scale;  // Below 1 for an odd size, whose last chroma sample is half used.
uniform vec2 luma;          // black and gain
uniform vec4 chroma;        // V in red, U and V in green, U in blue

in vec2 uv;
out vec4 colour;

void main() {
  vec3 first = texture(plane0, uv).rgb;
#if FORMAT == GREY
  colour = vec4(first.rrr, 1);
#elif FORMAT == BGR
  colour = vec4(first.bgr, 1);
#else
  vec2 at = uv * chroma_scale;
#if FORMAT == NV12
  vec2 c = texture(plane1, at).rg;
#else
  vec2 c = vec2(texture(plane1, at).r, texture(plane2, at).r);
#endif
  c -= 128.0 / 255.0;
  colour = vec4((first.r - luma.x) * luma.y + vec3(chroma.x * c.y, -dot(chroma.yz, c), chroma.w * c.x), 1);
#endif
}
