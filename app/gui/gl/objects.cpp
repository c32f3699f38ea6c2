#include "gui/gl/objects.hpp"

#include <saccade/errors.hpp>
#include <string>
#include <utility>

namespace saccade::gui::gl {
namespace {

/// Returns the compiler's log.
std::string attach(GLuint program, GLenum stage, const std::string& source) {
  const GLuint shader = glCreateShader(stage);
  const char* text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  std::array<char, 512> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glAttachShader(program, shader);
  glDeleteShader(shader);
  return log.data();
}

}  // namespace

void Texture::prepare(int width, int height, const TexelFormat& format) {
  has_mipmaps_ = false;
  if (width == width_ && height == height_ && format.internal == format_.internal) return;
  hold.reset();
  width_ = width;
  height_ = height;
  format_ = format;
  uses_mipmaps_ = false;
  glBindTexture(GL_TEXTURE_2D, name_);
  glTexImage2D(GL_TEXTURE_2D, 0, format.internal, width, height, 0, format.channels, format.type, nullptr);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void Texture::fill(std::size_t offset) {
  glBindTexture(GL_TEXTURE_2D, name_);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width_, height_, format_.channels, format_.type, as_pointer(offset));
}

void Texture::bind(int unit, GLint filter) {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, name_);
  const bool mipmaps = filter == GL_LINEAR_MIPMAP_LINEAR;
  if (std::exchange(uses_mipmaps_, mipmaps) != mipmaps) hold.reset();
  if (mipmaps && !has_mipmaps_) {
    glGenerateMipmap(GL_TEXTURE_2D);
    has_mipmaps_ = true;
  }
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
  glActiveTexture(GL_TEXTURE0);
}

Program::Program(std::string_view vertex, std::string_view fragment, std::string_view definitions) {
  name_ = glCreateProgram();
  std::string log = attach(name_, GL_VERTEX_SHADER, std::string(vertex));
  log += attach(name_, GL_FRAGMENT_SHADER, std::string(fragment).insert(fragment.find('\n') + 1, definitions));
  glLinkProgram(name_);
  GLint linked = GL_FALSE;
  glGetProgramiv(name_, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return;
  glDeleteProgram(name_);
  throw Error("OpenGL refuses one of Saccade's shaders: " + log);
}

}  // namespace saccade::gui::gl
