#pragma once

#include <cstdint>
#include <memory>

#include "core/frame.hpp"

namespace saccade {

/// The last two need CUDA. Pinned host memory reaches the GPU several times as fast as pageable.
enum class Storage : std::uint8_t { pageable, pinned, device };

/// The memory that a pinned buffer of this size takes. A large one has whole huge pages.
[[nodiscard]] std::size_t pinned_size(std::size_t bytes);

/// Hands out pixel buffers and takes them back when their last owner lets go, so that a steady stream of frames
/// allocates none. Any thread may use it.
class FramePool {
 public:
  FramePool() : FramePool(Storage::pageable) {}
  explicit FramePool(Storage storage);

  /// Uninitialised, and aligned to 64 bytes.
  [[nodiscard]] std::shared_ptr<std::uint8_t> buffer(std::size_t bytes) const;

  /// A frame with packed planes and the size, format and colours of `shape`, to be filled through writable().
  [[nodiscard]] Frame make(const Image& shape) const;

  /// A packed copy, of a frame on the host or on the device. One to or from the device follows the work on `stream`.
  [[nodiscard]] Frame copy(const Frame& frame, Stream stream = {}) const;

  /// The frame itself if it is on the host already, or else a copy.
  [[nodiscard]] Frame on_host(const Frame& frame) const;

 private:
  struct Shelf;
  std::shared_ptr<Shelf> shelf_;
};

/// Row `y` of a plane, for filling a frame that nobody else has seen yet.
[[nodiscard]] inline std::uint8_t* writable(const Image& image, int plane, int y = 0) {
  return const_cast<std::uint8_t*>(image.planes[plane].data) + y * image.planes[plane].pitch;
}

}  // namespace saccade
