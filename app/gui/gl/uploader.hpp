#pragma once

#include <memory>
#include <saccade/image.hpp>
#include <string>
#include <vector>

#include "gui/gl/objects.hpp"

namespace saccade::cuda {
class GlWriter;
}

namespace saccade::gui::gl {

/// Rows of bytes in host or device memory.
struct Rows {
  const void* data;
  std::size_t pitch, row_bytes, count;
  Memory memory;
};

/// Brings all that one screen needs into OpenGL at once: into one buffer, from which vertices are read and textures
/// filled. Interop writes the picture's textures directly.
class Uploader {
 public:
  explicit Uploader(bool allow_interop);

  /// Whether device memory reaches OpenGL without passing through the host. The first call asks the driver.
  [[nodiscard]] bool has_interop();

  /// Why there is no interop, once has_interop() has said so.
  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }

  /// Queues rows, which must last until upload(), and returns the offset that they will have in the buffer, packed.
  std::size_t add(const Rows& rows);

  /// Likewise for a prepared texture. `direct` is for a large one that keeps its size and has 1, 2 or 4 channels.
  void add(const Rows& rows, Texture& texture, bool direct);

  /// Fills the textures and replaces the buffer's contents. If the driver refuses interop, this and all later uploads
  /// go through the host.
  void upload();

  [[nodiscard]] GLuint buffer() const { return buffer_.name(); }

 private:
  struct Piece {
    Rows rows;
    std::size_t offset;
    Texture* texture = nullptr;
    bool direct = false;
  };

  bool upload_by_interop(const std::vector<Piece>& pieces, std::size_t size);
  void upload_by_host(const std::vector<Piece>& pieces, std::size_t size);

  Buffer buffer_;
  std::shared_ptr<cuda::GlWriter> writer_;
  std::shared_ptr<cuda::GlObject> shared_;
  std::size_t shared_size_ = 0;
  std::vector<Piece> pieces_;
  std::size_t size_ = 0;
  bool probed_ = false;
  std::string obstacle_;
};

}  // namespace saccade::gui::gl
