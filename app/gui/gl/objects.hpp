#pragma once

#include <epoxy/gl.h>

#include <array>
#include <memory>
#include <string_view>

namespace saccade::cuda {
class GlObject;
}

// Owners of OpenGL's objects. The context must be current for as long as they exist.
namespace saccade::gui::gl {

class Object {
 public:
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  [[nodiscard]] GLuint name() const { return name_; }

 protected:
  Object() = default;
  ~Object() = default;
  GLuint name_ = 0;  // NOLINT(readability-identifier-naming)
};

class Buffer : public Object {
 public:
  Buffer() { glGenBuffers(1, &name_); }
  ~Buffer() { glDeleteBuffers(1, &name_); }
};

class VertexArray : public Object {
 public:
  VertexArray() { glGenVertexArrays(1, &name_); }
  ~VertexArray() { glDeleteVertexArrays(1, &name_); }
};

struct TexelFormat {
  GLint internal = GL_R8;
  GLenum channels = GL_RED;
  GLenum type = GL_UNSIGNED_BYTE;
};

class Texture : public Object {
 public:
  Texture() { glGenTextures(1, &name_); }
  ~Texture() {
    hold.reset();
    glDeleteTextures(1, &name_);
  }

  /// Makes room for new contents. No buffer may be bound to GL_PIXEL_UNPACK_BUFFER.
  void prepare(int width, int height, const TexelFormat& format);

  /// Takes packed rows from `offset` in the buffer bound to GL_PIXEL_UNPACK_BUFFER.
  void fill(std::size_t offset);

  /// `filter` is GL_NEAREST, GL_LINEAR or GL_LINEAR_MIPMAP_LINEAR.
  void bind(int unit, GLint filter);

  std::shared_ptr<cuda::GlObject> hold;  ///< CUDA's, which is let go before the storage changes.

 private:
  int width_ = 0;
  int height_ = 0;
  TexelFormat format_;
  bool uses_mipmaps_ = false;
  bool has_mipmaps_ = false;
};

class Program : public Object {
 public:
  /// `definitions` go after the fragment shader's first line. Throws Error with the driver's log.
  Program(std::string_view vertex, std::string_view fragment, std::string_view definitions = "");
  ~Program() { glDeleteProgram(name_); }

  void use() const { glUseProgram(name_); }

  /// These need the program to be in use.
  void set(const char* uniform, int value) const { glUniform1i(place(uniform), value); }
  void set(const char* uniform, float value) const { glUniform1f(place(uniform), value); }
  void set(const char* uniform, float x, float y) const { glUniform2f(place(uniform), x, y); }
  void set(const char* uniform, const std::array<float, 4>& value) const {
    glUniform4fv(place(uniform), 1, value.data());
  }

 private:
  [[nodiscard]] GLint place(const char* uniform) const { return glGetUniformLocation(name_, uniform); }
};

/// OpenGL takes offsets into a bound buffer as pointers.
[[nodiscard]] inline const void* as_pointer(std::size_t offset) {
  return reinterpret_cast<const void*>(offset);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace saccade::gui::gl
