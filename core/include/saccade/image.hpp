#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace saccade {

inline constexpr int max_image_side = 8192;

/// All have 8 bits a sample. The chroma planes of nv12 and i420 have half the size, rounded up.
enum class PixelFormat : std::uint8_t { grey, bgr, nv12, i420, rgb };
enum class ColourMatrix : std::uint8_t { bt601, bt709, bt2020 };
enum class ColourRange : std::uint8_t { limited, full };
enum class Memory : std::uint8_t { host, device };

struct Plane {
  const std::uint8_t* data = nullptr;
  std::ptrdiff_t pitch = 0;  ///< Bytes from one row to the next: at least a row's own, with any alignment.
};

/// A view of pixels that someone else owns.
struct Image {
  int width = 0;
  int height = 0;
  PixelFormat format = PixelFormat::grey;
  std::array<Plane, 3> planes{};  ///< One for grey, bgr and rgb; Y and UV for nv12; Y, U and V for i420.
  Memory memory = Memory::host;
  ColourMatrix matrix = ColourMatrix::bt601;  ///< Of nv12 and i420 only.
  ColourRange range = ColourRange::limited;   ///< Of nv12 and i420 only.
};

/// A cudaStream_t, without the need for CUDA's headers. Null is the default stream.
struct Stream {
  void* handle = nullptr;
};

}  // namespace saccade
