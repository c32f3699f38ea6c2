#include "pixels.hpp"

namespace saccade::python {

std::optional<Image> view_of(const Pixels& pixels) {
  const int channels = pixels.channels();
  if (pixels.column_stride != channels || pixels.row_stride < pixels.width * channels) return std::nullopt;
  Image image{pixels.width, pixels.height, pixels.format, {{{pixels.data, pixels.row_stride}}}, pixels.memory};
  if (channels == 1 || pixels.channel_stride == 1) return image;
  if (pixels.channel_stride != -1) return std::nullopt;
  // frame[..., ::-1], the usual way between BGR and RGB, is the other order from two bytes earlier.
  image.format = pixels.format == PixelFormat::bgr ? PixelFormat::rgb : PixelFormat::bgr;
  image.planes[0].data -= 2;
  return image;
}

void pack(const Pixels pixels, std::uint8_t* packed) {
  for (int y = 0; y < pixels.height; ++y) {
    for (int x = 0; x < pixels.width; ++x) pixels.pack(x, y, packed);
  }
}

}  // namespace saccade::python
