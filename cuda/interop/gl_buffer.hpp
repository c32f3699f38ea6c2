#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "cuda/resources.hpp"

// CUDA-OpenGL interop. It is built into the window only, so that the library needs no OpenGL.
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

/// CUDA's hold on an OpenGL buffer, which must outlive it and keep its size.
class GlBuffer {
 public:
  /// Throws DeviceError if the driver refuses.
  explicit GlBuffer(unsigned buffer);

  /// Replaces the buffer's contents, from device to device. The sources are free again when it returns.
  void fill(std::span<const RowCopy> copies);

 private:
  OwnedStream stream_ = make_stream();
  Owned<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> resource_;
};

/// The way round where there is no interop: into a buffer that OpenGL has mapped on the host.
void download(const RowCopy& copy, void* buffer);

}  // namespace saccade::cuda
