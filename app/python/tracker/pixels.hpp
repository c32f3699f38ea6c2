#pragma once

#include <optional>
#include <saccade/image.hpp>

#include "core/host_device.hpp"

namespace saccade::python {

/// An array's samples, with strides in bytes that may be anything: negative, zero, or those of planar channels.
struct Pixels {
  const std::uint8_t* data = nullptr;
  int width = 0;
  int height = 0;
  PixelFormat format = PixelFormat::grey;  ///< grey, bgr or rgb.
  Memory memory = Memory::host;
  std::ptrdiff_t row_stride = 0;
  std::ptrdiff_t column_stride = 0;
  std::ptrdiff_t channel_stride = 0;

  [[nodiscard]] SACCADE_HD int channels() const { return format == PixelFormat::grey ? 1 : 3; }
  [[nodiscard]] std::size_t packed_bytes() const { return static_cast<std::size_t>(width) * height * channels(); }

  /// Copies one pixel to its place among packed ones.
  SACCADE_HD void pack(int x, int y, std::uint8_t* packed) const {
    const std::uint8_t* from = data + y * row_stride + x * column_stride;
    std::uint8_t* to = packed + (y * width + x) * channels();
    to[0] = from[0];
    if (channels() == 1) return;
    to[1] = from[channel_stride];
    to[2] = from[2 * channel_stride];
  }

  [[nodiscard]] Image packed_at(const std::uint8_t* packed) const {
    return {width, height, format, {{{packed, width * channels()}}}, memory};
  }
};

/// The same memory as an image, if its strides are those of one.
[[nodiscard]] std::optional<Image> view_of(const Pixels& pixels);

/// On the host. `packed` has room for packed_bytes().
void pack(Pixels pixels, std::uint8_t* packed);

}  // namespace saccade::python
