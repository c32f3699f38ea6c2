#pragma once

#include <memory>
#include <saccade/image.hpp>
#include <string>
#include <vector>

#include "gui/gl/objects.hpp"

namespace saccade::cuda {
class GlBuffer;
}

namespace saccade::gui::gl {

/// Brings all that one screen needs into one OpenGL buffer, from which textures and vertices are then read. Mapping
/// is the main cost of interop, and this way it is paid once.
class Uploader {
 public:
  explicit Uploader(bool allow_interop);

  /// Whether device memory reaches OpenGL without passing through the host. The first call asks the driver.
  [[nodiscard]] bool has_interop();

  /// Why there is no interop, once has_interop() has said so.
  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }

  /// Queues rows, which must last until upload(), and returns the offset that they will have, packed.
  std::size_t add(const void* data, std::size_t pitch, std::size_t row_bytes, std::size_t rows, Memory memory);

  /// Replaces the buffer's contents, and leaves it bound to GL_PIXEL_UNPACK_BUFFER. If the driver refuses interop,
  /// this and all later uploads go through the host.
  void upload();

  [[nodiscard]] GLuint buffer() const { return buffer_.name(); }

 private:
  struct Piece {
    const void* data;
    std::size_t pitch, row_bytes, rows, offset;
    Memory memory;
  };

  bool upload_by_interop(const std::vector<Piece>& pieces, std::size_t size);
  void upload_by_host(const std::vector<Piece>& pieces, std::size_t size);

  Buffer buffer_;
  std::shared_ptr<cuda::GlBuffer> shared_;
  std::size_t shared_size_ = 0;
  std::vector<Piece> pieces_;
  std::size_t size_ = 0;
  bool probed_ = false;
  std::string obstacle_;
};

}  // namespace saccade::gui::gl
