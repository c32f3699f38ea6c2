#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "cuda/resources.hpp"

// CUDA-OpenGL interop. It is built into the window only, so that the library needs no OpenGL. Buffers are mapped:
// sharing one as external memory is slower, since the GPU must still switch between the two contexts.
namespace saccade::cuda {

/// Why the current OpenGL context cannot share memory with the current CUDA device, if it cannot.
[[nodiscard]] std::optional<std::string> interop_obstacle();

/// Rows in device memory, and where they go, packed, in a buffer.
struct RowCopy {
  const void* data;
  std::size_t pitch;
  std::size_t row_bytes;
  std::size_t rows;
  std::size_t offset;
};

/// CUDA's hold on an OpenGL buffer or 2D texture, which must outlive it and keep its storage.
class GlObject {
 public:
  enum class Kind : std::uint8_t { buffer, texture };

  /// Throws DeviceError if the driver refuses, as it does for a texture of three channels.
  GlObject(Kind kind, unsigned name);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] cudaGraphicsResource_t resource() const { return resource_.get(); }

 private:
  Kind kind_;
  Owned<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> resource_;
};

struct GlCopy {
  RowCopy rows;  ///< The offset does not apply to a texture.
  const GlObject* to;
};

class GlWriter {
 public:
  /// Replaces the objects' contents, from device to device. They are mapped together, since the GPU's switching
  /// between OpenGL and CUDA costs far more than the copies. The sources are free again when it returns.
  void write(std::span<const GlCopy> copies);

 private:
  OwnedStream stream_ = make_stream();
};

/// The way round where there is no interop: into a buffer that OpenGL has mapped on the host.
void download(const RowCopy& copy, void* buffer);

}  // namespace saccade::cuda
