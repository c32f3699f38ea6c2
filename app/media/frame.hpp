#pragma once

#include <cstdint>
#include <memory>
#include <saccade/image.hpp>

namespace saccade {

struct YuvPicture;

/// An upright picture and its place in the source. Copies share the pixels, which are complete, never change, and last
/// as long as any copy does, on any thread, even after the source is gone.
struct Frame {
  Image image;
  std::int64_t index = 0;  ///< From 0, in presentation order.
  double time_s = 0;       ///< Since frame 0.
  std::shared_ptr<const void> pixels;
  double sound_time_s = 0;  ///< Its place in the sound of a pipe or a stream, however `time_s` is reset.
  std::shared_ptr<const YuvPicture> hdr{};  ///< The 10-bit original, if `image` is tone-mapped. Conversions drop it.
};

/// The last two need CUDA. Pinned host memory reaches the GPU several times as fast as pageable.
enum class Storage : std::uint8_t { pageable, pinned, device };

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
